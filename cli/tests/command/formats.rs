//! Every reader and writer, against figures from GDAL and GEOS or against what went in.

use rayon::prelude::*;

use crate::sandbox::{Sandbox, column, shared};

#[test]
fn public_files_give_their_expected_figures() {
    let Some(shared) = shared() else { return };
    let expected = std::fs::read_to_string(shared.join("formats/expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> =
        expected.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() > 80);
    rows.par_iter().for_each(|row| {
        let &[file, layer, features, nulls, empties, vertices, area, length, _] = &row[..] else {
            panic!("{row:?}")
        };
        let sandbox = Sandbox::with(&[]);
        let layer = if layer.is_empty() { String::new() } else { format!("--layer {layer}") };
        sandbox.prints(&format!(
            "measure @formats/{file} {layer} --planar --ops area,length -o out.csv"
        ));
        let table = sandbox.read("out.csv");
        let shapes = column(&table, "geometry");
        let corners =
            |wkt: &String| wkt.split(',').filter(|piece| piece.contains(char::is_numeric)).count();
        let null_count = shapes.iter().filter(|wkt| wkt.is_empty()).count();
        let empty_count = shapes.iter().filter(|wkt| corners(wkt) == 0).count() - null_count;
        let counts = [shapes.len(), null_count, empty_count, shapes.iter().map(corners).sum()];
        assert_eq!(
            counts.map(|count| count.to_string()),
            [features, nulls, empties, vertices],
            "{file} {layer}"
        );
        for (name, expected) in [("area", area), ("length", length)] {
            let cells = column(&table, name);
            assert_eq!(
                cells.iter().filter(|cell| cell.is_empty()).count(),
                null_count,
                "{file} {layer}"
            );
            let found: f64 = cells.iter().filter_map(|cell| cell.parse::<f64>().ok()).sum();
            let expected: f64 = expected.parse().unwrap();
            assert!(
                (found - expected).abs() <= 1e-9 * expected,
                "{file} {layer}: {name} {found}, not {expected}"
            );
        }
    });
}

#[test]
fn z_m_and_empties_pass_through() {
    let shapes = [
        "POINT ZM (1 2 3 4)",
        "LINESTRING M (0 0 5, 1 1 6)",
        "POLYGON Z ((0 0 1, 1 0 2, 1 1 3, 0 0 1))",
        "MULTIPOINT (EMPTY, (1e-300 2))",
        "GEOMETRYCOLLECTION (POINT EMPTY, POLYGON EMPTY)",
        "",
    ];
    let rows: String = shapes.iter().flat_map(|wkt| ["1\t", wkt, "\n"]).collect();
    let sandbox = Sandbox::with(&[("in.tsv", &format!("id\twkt\n{rows}"))]);
    for extension in ["parquet", "arrow", "arrows", "gpkg", "csv", "tsv"] {
        sandbox.prints(&format!("apply in.tsv -o out.{extension}"));
        assert_eq!(
            sandbox.column(&format!("apply out.{extension}"), "geometry"),
            shapes,
            "{extension}"
        );
    }
}

#[test]
fn postgis_spellings_are_read() {
    let table = "id;shape\n1;\"SRID=4326;pointm(1 2 3)\"\n2;POINT(1 2 3)\n3;MULTIPOINT(1 2,3 4)\n\
                 4;0101000020E6100000000000000000F03F0000000000000040\n";
    let shapes = Sandbox::with(&[("in.csv", table)]).column("apply in.csv", "geometry");
    assert_eq!(
        shapes,
        ["POINT M (1 2 3)", "POINT Z (1 2 3)", "MULTIPOINT ((1 2), (3 4))", "POINT (1 2)"]
    );
}

#[test]
fn a_geojson_property_s_type_holds_all_of_its_values() {
    let features = r#"{"features": [
        {"properties": {"n": 1, "code": 7, "tags": null},
         "geometry": null, "type": "Feature", "id": "a"},
        {"type": "Feature", "properties": {"n": 2.5, "code": "007", "tags": ["}\"]"], "late": true},
         "geometry": {"coordinates": [500000, 2], "type": "Point"}}],
        "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32631"}}}"#;
    let sandbox = Sandbox::with(&[("in.geojson", features)]);
    assert_eq!(
        sandbox.prints("apply in.geojson to_crs=EPSG:32631"),
        "id,n,code,tags,late,geometry\na,1.0,7,,,\n\
         ,2.5,007,\"[\"\"}\\\"\"]\"\"]\",true,POINT (500000 2)\n"
    );
}

#[test]
fn geojson_s_braces_and_quotes_in_text_end_no_feature_wherever_they_fall() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = || -> String {
        let letters = ['{', '}', '"', '\\', ']', 'y', 'é', 'a'];
        (0..random.usize(1..30)).map(|_| random.choice(letters).unwrap()).collect()
    };
    let texts: Vec<_> = (0..5000).map(|_| text()).collect();
    let feature = |text: &String| format!(r#"{{"type":"Feature","properties":{{"t":{text:?}}}}}"#);
    let features: Vec<_> = texts.iter().map(feature).collect();
    let sandbox =
        Sandbox::with(&[("in.json", &format!("{{\"features\":[{}]}}", features.join(",")))]);
    assert_eq!(sandbox.column("apply in.json", "t"), texts);
}

#[test]
fn geojson_past_what_is_kept_in_memory_is_read_in_two_passes() {
    let feature = |n| format!(r#"{{"geometry":{{"type":"Point","coordinates":[1,2]}},"id":{n}}}"#);
    let filler =
        format!(r#"{{"features":[{{"type":"Feature","pad":"{}"}}]}}"#, "a".repeat(1 << 20));
    let last = [feature("1"), feature("2.5"), " ".repeat(1 << 20)].join("\n");
    let sandbox = Sandbox::with(&[("filler.json", &filler), ("last.geojsonl", &last)]);
    let printed = sandbox.prints(&format!("apply {} last.geojsonl", "filler.json ".repeat(255)));
    assert!(printed.ends_with("\n1.0,POINT (1 2)\n2.5,POINT (1 2)\n"));
}

#[test]
fn a_folder_is_one_table_with_all_of_its_columns() {
    let sandbox = Sandbox::with(&[
        ("days/1.csv", "n,lon,lat\n1,10,20\n"),
        ("days/later/2.csv", "lat,lon,note,n\n21,11,x,2.5\n"),
        ("days/README.txt", "Two days of fixes."),
        ("days/_SUCCESS", ""),
        ("plain.csv", "wkt\nPOINT (1 2)\n"),
    ]);
    let expected =
        "n,lon,lat,note,geometry\n1.0,10.0,20.0,,POINT (10 20)\n2.5,11.0,21.0,x,POINT (11 21)\n";
    assert_eq!(sandbox.prints("apply days"), expected);
    sandbox.write("blank.csv", "n,lon,lat\n,1,2\n");
    assert_eq!(sandbox.column("apply blank.csv days", "n"), ["", "1.0", "2.5"]);
    assert_eq!(sandbox.prints("apply days/1.csv days/later/2.csv"), expected);
    sandbox.fails("apply days plain.csv", 1, &["plain.csv has no CRS", "EPSG:4326"]);
}

#[test]
fn standard_input_takes_any_format() {
    let sandbox = Sandbox::with(&[("in.csv", "n,wkt\n1,POINT (1 2)\n")]);
    for extension in ["parquet", "arrow", "arrows", "geojson", "geojsonl", "gpkg", "fgb", "csv"] {
        sandbox.prints(&format!("apply in.csv -o out.{extension}"));
        let file = std::fs::File::open(sandbox.path(&format!("out.{extension}"))).unwrap();
        let output = sandbox.command("apply -").stdin(file).output().unwrap();
        assert_eq!(output.stdout, b"n,geometry\n1,POINT (1 2)\n", "{extension}");
    }
}

#[test]
fn rows_keep_their_order_across_chunks() {
    let rows: String = (0..300_000).flat_map(|row| [row.to_string(), ",1,2\n".into()]).collect();
    let sandbox = Sandbox::with(&[("in.csv", &format!("n,x,y\n{rows}0.5,1,2\n"))]);
    sandbox.prints("apply in.csv --columns n -o out.parquet");
    let numbers = sandbox
        .column("apply out.parquet", "n")
        .into_iter()
        .map(|cell| cell.parse::<f64>().unwrap());
    assert!(numbers.eq((0..300_000).map(f64::from).chain([0.5])));
}

#[test]
fn a_geopackage_s_layers_are_listed_and_never_overwritten() {
    let Some(shared) = shared() else { return };
    let sandbox = Sandbox::with(&[]);
    sandbox.write(
        "all.gpkg",
        std::fs::read(shared.join("formats/geopackage/gdal_sample.gpkg")).unwrap(),
    );
    sandbox.fails("apply all.gpkg", 1, &["--layer", "point2d", "polygon3d"]);
    sandbox.fails("apply all.gpkg --layer point2d -o all.gpkg", 1, &["would be lost", "polygon3d"]);
}

#[test]
fn a_deleted_shapefile_row_takes_its_shape_with_it() {
    let Some(shared) = shared() else { return };
    let sandbox = Sandbox::with(&[]);
    for part in ["shp", "shx", "dbf"] {
        let mut bytes = std::fs::read(
            shared.join("formats/shapefile/naturalearth_cities").with_extension(part),
        )
        .unwrap();
        sandbox.write(&format!("all.{part}"), &bytes);
        if part == "dbf" {
            let first_record = usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
            bytes[first_record] = b'*';
        }
        sandbox.write(&format!("EDITED.{}", part.to_uppercase()), &bytes);
    }
    let (all, edited) = (sandbox.prints("apply all.shp"), sandbox.prints("apply EDITED.SHP"));
    assert!(all.lines().skip(2).eq(edited.lines().skip(1)));
}

#[test]
fn a_gzipped_file_is_unpacked() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, b"n,wkt\n1,POINT (1 2)\n").unwrap();
    let (sandbox, packed) = (Sandbox::with(&[]), packed.finish().unwrap());
    sandbox.write("days/1.csv.gz", &packed);
    sandbox.write("cut.csv.gz", &packed[..packed.len() - 9]);
    assert_eq!(sandbox.prints("apply days"), "n,geometry\n1,POINT (1 2)\n");
    sandbox.fails("apply cut.csv.gz", 1, &["cut.csv.gz"]);
}
