//! Integers of any width, floats, and a correctly rounded libm.
