//! Finds the lines that two texts share, in near linear time.
//!
//! Myers' algorithm finds the most, but takes time in the square of the lines that differ. So long
//! texts are first cut at lines that surely correspond, as in patience diff.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The most lines of either text that Myers' algorithm is given at once.
const MAX_PIECE: usize = 512;

/// The position of a line in the old text, and that of an equal line in the new.
pub type Match = (usize, usize);

/// Equal lines, in the order of both texts.
pub fn matches<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Match> {
    let is_long = old.len().max(new.len()) > MAX_PIECE;
    let anchors = if is_long { longest_rising(&counterparts(old, new)) } else { Vec::new() };
    let (mut found, mut next) = (Vec::new(), (0, 0));
    for (i, j) in anchors {
        match_between(old, new, [next.0..i, next.1..j], &mut found);
        found.push((i, j));
        next = (i + 1, j + 1);
    }
    match_between(old, new, [next.0..old.len(), next.1..new.len()], &mut found);
    found
}

/// Matches within a range of each text. Long ranges are cut, both into as many equal pieces.
fn match_between<T: Hash + Ord>(
    old: &[T],
    new: &[T],
    ranges: [Range<usize>; 2],
    found: &mut Vec<Match>,
) {
    let pieces = ranges[0].len().max(ranges[1].len()).div_ceil(MAX_PIECE);
    for piece in 0..pieces {
        let [a, b] = ranges.each_ref().map(|range| {
            let cut = |at| range.start + range.len() * at / pieces;
            cut(piece)..cut(piece + 1)
        });
        let operations = capture_diff_slices(Algorithm::Myers, &old[a.clone()], &new[b.clone()]);
        for equal in operations.iter().filter(|operation| operation.tag() == DiffTag::Equal) {
            let pairs = equal.old_range().zip(equal.new_range());
            found.extend(pairs.map(|(i, j)| (a.start + i, b.start + j)));
        }
    }
}

/// Of each line that both texts have equally often: its first occurrences, its second, and so on.
/// They come in the order of the old text.
fn counterparts<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Match> {
    let mut lines: HashMap<&T, (usize, VecDeque<usize>)> = HashMap::new();
    old.iter().for_each(|line| lines.entry(line).or_default().0 += 1);
    new.iter().enumerate().for_each(|(j, line)| lines.entry(line).or_default().1.push_back(j));
    lines.retain(|_, (in_old, in_new)| *in_old == in_new.len());
    let counterpart = |(i, line)| Some((i, lines.get_mut(line)?.1.pop_front()?));
    old.iter().enumerate().filter_map(counterpart).collect()
}

/// The longest subsequence of `pairs` that is in the order of the new text too.
fn longest_rising(pairs: &[Match]) -> Vec<Match> {
    // For each length, the pair that ends such a subsequence soonest; and the pair before each.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (position, &(_, j)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < j);
        before.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = position,
            None => ends.push(position),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&position| before[position]);
    let mut rising: Vec<_> = backwards.map(|position| pairs[position]).collect();
    rising.reverse();
    rising
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn count(old: &[usize], new: &[usize]) -> usize {
        let found = matches(old, new);
        assert!(found.iter().all(|&(i, j)| old[i] == new[j]));
        assert!(found.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1));
        found.len()
    }

    #[test]
    fn long_texts_stay_aligned_across_long_deletions() {
        let old: Vec<_> = (0..30_000).map(|i| if i % 3 == 0 { 0 } else { i }).collect();
        let kept = (0..old.len()).filter(|i| i % 5 > 0 && !(4000..9000).contains(i));
        let new: Vec<_> = kept.map(|i| old[i]).collect();
        assert_eq!(count(&old, &new), new.len());
    }

    #[test]
    fn texts_with_no_sure_line_are_aligned_piece_by_piece() {
        assert_eq!(count(&[7; 3000], &[7; 2000]), 2000);
        assert_eq!(count(&[7; 3000], &[8; 2000]), 0);
    }

    #[test]
    fn lines_that_moved_do_not_cross() {
        let old: Vec<_> = (0..2000).collect();
        assert_eq!(count(&old, &[&old[1500..], &old[..1500]].concat()), 1500);
    }
}
