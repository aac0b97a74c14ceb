// The device's side of `matches.rs`.

#include "flatcl/real.cl"

typedef struct {
    uint left;
    uint right;
    real distance;
} Neighbour;
