//! The device code as a whole: that small devices can compile it, and that it keeps to its memory.

use flatcl_geo::programs;
use flatcl_tests::{clang, oclgrind};
use rayon::prelude::*;

#[test]
fn every_program_is_opencl_c_1_1_and_needs_no_64_bits_for_f32() {
    type Check = fn(&str, &str) -> Result<(), String>;
    let checks: [(_, Check); 2] =
        [(programs::<f64>(), clang::strictly), (programs::<f32>(), clang::without_64_bits)];
    for (sources, check) in checks {
        let complaints = sources.par_iter().filter_map(|source| {
            let unit = source.unit().unwrap();
            check(&unit.options, &unit.text).err().map(|log| format!("{}:\n{log}", unit.name))
        });
        let complaints: String = complaints.collect();
        assert!(complaints.is_empty(), "{complaints}");
    }
}

#[test]
fn oclgrind_finds_no_bad_access_and_no_race() {
    let reports = oclgrind::reports_unoptimised(&[
        "a_point_on_a_shared_edge_intersects_both",
        "a_join_is_the_predicate_over_all_pairs",
        "a_join_within_a_distance_is_the_distance",
        "the_nearest_are_the_first_of_all_pairs",
        "crowded_rows_relate_and_are_as_far_away",
    ]);
    assert_eq!(reports, "");
}

#[test]
fn oclgrind_finds_none_where_new_geometry_is_made() {
    let reports = oclgrind::reports_unoptimised(&[
        "what_crosses_is_split",
        "results_keep_their_direction",
        "repeated_vertices_go",
        "a_corner_that_rounding_would_hide",
    ]);
    assert_eq!(reports, "");
}

/// Oclgrind counts as a GPU, so its crews have many lanes, where a CPU's have one.
#[test]
fn oclgrind_finds_none_where_work_groups_share_a_row() {
    let reports = oclgrind::reports_unoptimised(&[
        "crews_find_the_hulls",
        "crews_keep_the_vertices",
        "crews_give_the_parts",
        "crews_hand_on_the_cells",
    ]);
    assert_eq!(reports, "");
}
