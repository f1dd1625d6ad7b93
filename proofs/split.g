# Lemma 1 of evaluator.md: split() and one() in src/eval/kernels.c find an integer nearest to u, the
# rest t, and the index of the piece, without any rounding error. Where n is zero, t is u.
# from: src/simd/vector.h ROUNDER
# wrong: ROUNDER => 0x1p52
# wrong: ROUNDER => 0x1.8p53
# wrong: <= 0.5 => <= 0.49

@rnd = float<ieee_64, ne>;
u = rnd(any_u);
row = int<ne>(any_row);

rounded = rnd(u + ROUNDER);
n = rnd(rounded - ROUNDER);
t = rnd(u - n);
index = rnd(rounded + row);

{ |u| <= 0x1.1p50 /\ |row| <= 0x1p50 /\ rounded + row - ROUNDER in [0, 0x1p50] ->
  @FIX(n, 0) /\ n - (rounded - ROUNDER) in [0, 0] /\
  |u - n| <= 0.5 /\
  (|u| >= 0.25 -> t - (u - n) in [0, 0]) /\
  (|u| <= 0.25 -> n in [0, 0]) /\
  index - (rounded + row) in [0, 0] /\ index in [0x1p52, 0x1.fp52] }

u - n -> -(n - (rounded - ROUNDER)) - (rounded - (u + ROUNDER));
rounded + row -> (rounded + row - ROUNDER) + ROUNDER;
