/* Seeded random numbers that are the same on every machine: Steele, Lea and Flood's SplitMix64. */
#ifndef QINET_SUPPORT_RANDOM_H
#define QINET_SUPPORT_RANDOM_H

#include <stdint.h>

/* Any state is a valid seed. */
typedef struct {
    uint64_t state;
} qinet_random;

static inline uint64_t qinet_random_bits(qinet_random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

static inline double qinet_random_uniform(qinet_random *random, double lower, double upper) {
    return lower + (upper - lower) * ((double)(qinet_random_bits(random) >> 11) * 0x1p-53);
}

#endif
