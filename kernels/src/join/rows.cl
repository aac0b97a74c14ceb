// The tree over a layer's rows: a leaf for each, along a Hilbert curve, and the empty ones last.

#include "flatcl/tree/tree.cl"

#define ROW_TREE_PARAMETERS                                                                        \
    __global const real4 *restrict row_boxes, uint row_leaves,                                     \
        __global const uint *restrict leaf_rows
#define ROW_TREE                                                                                   \
    { row_boxes, row_leaves }
