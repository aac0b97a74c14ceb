use std::mem::MaybeUninit;

use super::one_column;
use crate::layout::{Flat, Number, Plain, Reader, Scalar, Shape, Types, Writer};

macro_rules! described {
    ($name:literal, $scalar:ident, $ordered:literal) => {
        const ORDERED: bool = $ordered;

        fn name() -> String {
            $name.into()
        }

        fn shape(_: &mut Types) -> Shape {
            Shape::Value { scalar: Scalar::$scalar, lanes: 1 }
        }
    };
}

macro_rules! plain {
    ($($ty:ty, $name:literal, $scalar:ident, $ordered:literal $(, $number:ident)?;)*) => {$(
        unsafe impl Flat for $ty {
            described!($name, $scalar, $ordered);
            one_column!(Self, |value| *value, |item| item);

            #[inline]
            unsafe fn write_slice(values: &[Self], out: Writer<'_>, first: usize) {
                out.put_slice(first, values);
            }

            #[inline]
            unsafe fn read_slice(values: &mut [MaybeUninit<Self>], from: Reader<'_>, first: usize) {
                from.get_slice(first, values);
            }
        }

        unsafe impl Plain for $ty {}

        $(unsafe impl $number for $ty {
            const SCALAR: Scalar = Scalar::$scalar;
        })?
    )*};
}

plain! {
    u8, "u8", U8, true, Number;
    u16, "u16", U16, true, Number;
    u32, "u32", U32, true, Number;
    u64, "u64", U64, true, Number;
    u128, "u128", U128, false;
    i8, "i8", I8, true, Number;
    i16, "i16", I16, true, Number;
    i32, "i32", I32, true, Number;
    i64, "i64", I64, true, Number;
    i128, "i128", I128, false;
    f32, "f32", F32, false, Number;
    f64, "f64", F64, false, Number;
}

#[cfg(feature = "half")]
plain! { half::f16, "f16", F16, false; }

// Columns with sizes that the host cannot hold are refused before they are read.
unsafe impl Flat for usize {
    described!("usize", U64, true);
    one_column!(u64, |value| *value as u64, |item| item as Self);
}

unsafe impl Flat for isize {
    described!("isize", I64, true);
    one_column!(i64, |value| *value as i64, |item| item as Self);
}

unsafe impl Flat for bool {
    described!("bool", Bool, true);
    one_column!(u8, |value| u8::from(*value), |item| item != 0);
}

unsafe impl Flat for char {
    described!("char", Char, true);
    one_column!(u32, |value| u32::from(*value), |item| Self::from_u32(item).unwrap_or_default());
}
