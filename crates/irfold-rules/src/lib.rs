//! The rule language of irfold.
