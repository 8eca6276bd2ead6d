//! Fills a board's zones with copper.
