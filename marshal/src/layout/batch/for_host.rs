//! Checks what is valid on a device, but may be no Rust value.

use bytemuck::Pod;

use super::validate::invalid;
use crate::Result;
use crate::layout::{Role, Schema};

/// Refuses text that is not UTF-8, and sizes that the host cannot hold, in otherwise valid columns.
pub(crate) fn check_for_host(schema: &Schema, columns: &[&[u8]]) -> Result<()> {
    check_text(schema, columns)?;
    if usize::BITS < u64::BITS { check_sizes::<usize, isize>(schema, columns) } else { Ok(()) }
}

/// Whether [`check_for_host`] reads a column of values.
pub(crate) fn is_checked_for_host(schema: &Schema, column: usize) -> bool {
    let is_size = matches!(type_name(schema, column), "usize" | "isize");
    (column > 0 && schema.columns()[column - 1].is_text) || (is_size && usize::BITS < u64::BITS)
}

fn type_name(schema: &Schema, column: usize) -> &str {
    if let Role::Values(ty) = schema.columns()[column].role { &schema[ty].name } else { "" }
}

/// Checks that every string is UTF-8, in columns that are otherwise valid.
fn check_text(schema: &Schema, columns: &[&[u8]]) -> Result<()> {
    for (index, spec) in schema.columns().iter().enumerate().filter(|(_, spec)| spec.is_text) {
        let text = columns[index + 1];
        if text.is_ascii() {
            continue;
        }
        let bounds: &[u32] = bytemuck::cast_slice(columns[index]);
        let whole = str::from_utf8(text);
        if whole.is_ok_and(|text| bounds.iter().all(|bound| text.is_char_boundary(*bound as usize)))
        {
            continue;
        }
        let strings = bounds.windows(2).step_by(spec.item_size / 4);
        let mut strings = strings.filter_map(|ends| text.get(ends[0] as usize..ends[1] as usize));
        if let Some(bad) = strings.find(|bytes| str::from_utf8(bytes).is_err()) {
            let (path, start) = (&schema.columns()[index + 1].path, &bad[..bad.len().min(40)]);
            return Err(invalid(
                schema,
                path,
                format!("\"{}\" is not UTF-8", start.escape_ascii()),
            ));
        }
    }
    Ok(())
}

fn check_sizes<U: TryFrom<u64>, I: TryFrom<i64>>(schema: &Schema, columns: &[&[u8]]) -> Result<()> {
    fn misfit<Wide: Pod + ToString, Narrow: TryFrom<Wide>>(bytes: &[u8]) -> Option<String> {
        let mut numbers = bytes.chunks_exact(8).map(bytemuck::pod_read_unaligned::<Wide>);
        numbers.find(|it| Narrow::try_from(*it).is_err()).map(|it| it.to_string())
    }
    columns.iter().enumerate().try_for_each(|(column, bytes)| {
        let name = type_name(schema, column);
        let number = match name {
            "usize" => misfit::<u64, U>(bytes),
            "isize" => misfit::<i64, I>(bytes),
            _ => None,
        };
        let cause = number.map(|number| format!("{number} does not fit this host's `{name}`"));
        cause.map_or(Ok(()), |cause| Err(invalid(schema, &schema.columns()[column].path, cause)))
    })
}

#[cfg(test)]
mod tests {
    use super::check_sizes;
    use crate::Schema;

    #[test]
    fn a_host_of_32_bits_refuses_sizes_that_it_cannot_hold() {
        let check = |size: u64, step: i64| {
            let columns = [size.to_ne_bytes(), step.to_ne_bytes(), u64::MAX.to_ne_bytes()];
            let schema = Schema::of::<(usize, isize, u64)>();
            check_sizes::<u32, i32>(schema, &columns.each_ref().map(|it| &it[..]))
        };
        assert_eq!(check(u32::MAX.into(), i32::MIN.into()), Ok(()));
        assert!(check(1 << 32, 0).unwrap_err().to_string().contains("4294967296 does not fit"));
        assert!(check(0, 1 << 31).unwrap_err().to_string().contains("this host's `isize`"));
    }
}
