# The argument reduction of src/activation/exponential.h: n stays within the range of exponents, its
# products by the first two parts of log(2)/16 are exact, and so is the first subtraction (if n is
# zero, it subtracts nothing).
# from: src/simd/vector.h ROUNDER
# from: src/activation/exponential.h EXP_UNDERFLOW EXP_STEPS_PER_UNIT EXP_STEP_HIGH EXP_STEP_MIDDLE
# wrong: EXP_STEP_HIGH => 0x1.62e42fefa39efp-5
# wrong: EXP_STEP_MIDDLE => 0x1.cf79abc9e3b39p-44
# wrong: EXP_UNDERFLOW => 710

@rnd = float<ieee_64, ne>;
a = rnd(any_a);

steps = a * -EXP_STEPS_PER_UNIT;
rounded = rnd(steps + ROUNDER);
n = rounded - ROUNDER;
r = n * -EXP_STEP_HIGH - a;

{ a in [0, EXP_UNDERFLOW] ->
  n in [-16368, 0] /\ |r| <= 0.0217 /\
  rnd(n * EXP_STEP_HIGH) - n * EXP_STEP_HIGH in [0, 0] /\
  rnd(n * EXP_STEP_MIDDLE) - n * EXP_STEP_MIDDLE in [0, 0] /\
  (a >= 0x1p-6 -> rnd(r) - r in [0, 0]) /\
  (a <= 0x1p-6 -> n in [0, 0]) }

r -> (rounded - (steps + ROUNDER)) * -EXP_STEP_HIGH + a * (EXP_STEPS_PER_UNIT * EXP_STEP_HIGH - 1);
