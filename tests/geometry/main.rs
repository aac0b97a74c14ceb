//! `flatcl-geo` against GEOS, exact arithmetic and published figures.

mod arrow;
mod bad_input;
mod centroids;
mod exact;
mod geodesic;
mod geodesic_distance;
mod hard_layers;
mod library;
mod make;
mod measures;
mod oracle;
mod programs;
mod projections;
mod real_data;
mod relations;
mod similarity;
mod streams;
mod topology;
mod wkb;
