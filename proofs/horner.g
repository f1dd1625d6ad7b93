# Lemma 3 of evaluator.md, on pieces that swing as far as the compiler allows in a network of scale
# just under 1: Horner's rule errs by less than 0.65 ulp of the binade below 1, with or without
# FMA. Where the value may pass 1, the last rounding doubles.
# wrong: 0.65 => 0.5
# wrong: 1.15 => 1.0
# wrong: |t| <= 0.5 => |t| <= 2

@rnd = float<ieee_64, ne>;

exact = c0 + (c1 + (c2 + (c3 + (c4 + (c5 + (c6 + c7 * t) * t) * t) * t) * t) * t) * t;
plain rnd= c0 + (c1 + (c2 + (c3 + (c4 + (c5 + (c6 + c7 * t) * t) * t) * t) * t) * t) * t;

fused6 = rnd(c6 + c7 * t);
fused5 = rnd(c5 + fused6 * t);
fused4 = rnd(c4 + fused5 * t);
fused3 = rnd(c3 + fused4 * t);
fused2 = rnd(c2 + fused3 * t);
fused1 = rnd(c1 + fused2 * t);
fused = rnd(c0 + fused1 * t);

{ |t| <= 0.5 /\ |c0| <= 1 /\ |c1| <= 0x1.cp-4 /\ |c2| <= 0x1p-7 /\ |c3| <= 0x1p-8 /\
  |c4| <= 0x1p-9 /\ |c5| <= 0x1p-9 /\ |c6| <= 0x1p-9 /\ |c7| <= 0x1p-9 ->
  |(plain - exact) * 0x1p53| <= 1.15 /\ |(fused - exact) * 0x1p53| <= 1.15 /\
  (|c0| <= 0.93 -> |(plain - exact) * 0x1p53| <= 0.65 /\ |(fused - exact) * 0x1p53| <= 0.65) }
