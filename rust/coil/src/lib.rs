//! Mortal Coil boards, the reference search and the generator.
