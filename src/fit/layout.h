/* All of a grid but its width, as read off a scan. */
#ifndef QINET_FIT_LAYOUT_H
#define QINET_FIT_LAYOUT_H

#include "src/fit/map.h"
#include "src/fit/scan.h"

typedef struct {
    qinet_map map;
    double halo, bandwidth, ridge;

    qinet_batch fitted, held_out; /* samples along the map, which serve a range of widths */
} qinet_layout;

/* The layout that suits an error of `aim`. It is to be cleared after a failure too. */
QINET_CHECKED qinet_status qinet_layout_init(qinet_layout *layout, const qinet_source *source,
                                             const qinet_scan *scan, qinet_grid_kind kind,
                                             double aim, qinet_error *error);

/* Accepts a layout of all zeros, and leaves one. */
void qinet_layout_clear(qinet_layout *layout);

qinet_grid_kind qinet_layout_kind(const qinet_layout *layout);

/* The width that the layout is expected to need. */
double qinet_layout_width(const qinet_layout *layout);

/* qinet_map_balance, which also puts the samples out of date. */
QINET_CHECKED qinet_status qinet_layout_balance(qinet_layout *layout, const double *strain,
                                                double aim, qinet_error *error);

#endif
