//! The rules that every solution keeps, each with the reason why.
//!
//! The visiting order of a solution orients every edge of the grid. That orientation has no
//! cycle, one source (the start) and one sink (the end), and it lies in the plane. Count the
//! corners at which time neither begins nor ends, one edge coming in and the other going out. A
//! cell other than the ends has at least two, since it has edges of both kinds. A face of `n`
//! corners has at most `n - 2`, since time has a least and a greatest value on it. With V cells,
//! E edges and F faces that makes at least `2V - 4` and at most `2E - 2F`, and Euler's formula for
//! a connected board says that these are equal. So both bounds are met everywhere: this is the
//! *counting argument* that the cell and face rules rest on.

pub mod cell;
pub mod face;
