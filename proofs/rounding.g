# Lemma 2 of evaluator.md: rounding moves a number by at most half an ulp of its binade. It is
# checked in the highest binade, a middle one, the lowest, and among the subnormal numbers.
# wrong: 0x1p970 => 0x1.fp969
# wrong: 0x1p-54 => 0x1.fp-55
# wrong: 0x1p-1075 => 0x1.fp-1076

@rnd = float<ieee_64, ne>;

{ |a| <= 0x1.fffffff8p1023 /\ |b| <= 1 /\ |c| <= 0x1p-1021 /\ |d| <= 0x1p-1060 ->
  |rnd(a) - a| <= 0x1p970 /\ |rnd(a)| <= 0x1.fffffffffffffp1023 /\ |rnd(b) - b| <= 0x1p-54 /\
  |rnd(c) - c| <= 0x1p-1075 /\ |rnd(d) - d| <= 0x1p-1075 }
