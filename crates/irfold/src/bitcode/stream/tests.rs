use super::*;

/// Numbers of every length, most of them short.
fn number(random: &mut fastrand::Rng) -> u64 {
    random.u64(..) >> if random.bool() { random.u32(54..64) } else { random.u32(..64) }
}

#[test]
fn numbers_are_read_as_they_were_written() {
    let mut random = fastrand::Rng::with_seed(1);
    let numbers: Vec<_> = (0..5000).map(|_| (number(&mut random), random.u32(2..=32))).collect();
    let mut out = BitWriter::default();
    for &(number, width) in &numbers {
        out.vbr(number, width);
        out.fixed(number & mask(width), width);
    }
    let mut bits = Bits { bytes: out.bytes(), at: 0 };
    for &(number, width) in &numbers {
        assert_eq!((bits.vbr(width), bits.fixed(width)), (number, number & mask(width)));
        assert_eq!(signed(signed_field(number as i64)), number as i64);
    }
    assert_eq!(signed(signed_field(i64::MIN)), i64::MIN);
}

#[test]
fn skipping_a_record_ends_where_reading_it_does() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut record = |length| (0..length % 40).map(|_| number(&mut random)).collect();
    let records: Vec<Vec<u64>> = (0..2000).map(&mut record).collect();
    let mut out = BitWriter::default();
    let open = out.open(2, 8, 3);
    records.iter().for_each(|fields| out.record(Style::plain(3), 7, fields));
    out.close(open);
    let bytes = out.into_bytes();
    let Ok(Entry::Block(block)) = Cursor::new(&bytes, 0..8 * bytes.len(), 2, &[]).next() else {
        panic!("the stream starts with a block");
    };
    let (mut cursor, mut fields) = (BlockInfo::NONE.enter(&bytes, block), Vec::new());
    for record in &records {
        let layout = cursor.next_layout().unwrap().unwrap();
        let mut skipping = cursor.clone();
        assert_eq!(cursor.record(layout, &mut fields).unwrap(), skipping.skip(layout).unwrap());
        assert_eq!((&fields, cursor.position()), (record, skipping.position()));
    }
    assert!(cursor.next_layout().unwrap().is_none());
}

#[test]
fn bits_are_copied_between_any_two_places() {
    let mut random = fastrand::Rng::with_seed(3);
    let source: Vec<u8> = (0..200).map(|_| random.u8(..)).collect();
    for _ in 0..500 {
        let (lead, start) = (random.u32(..3) * 16 + random.u32(..2), random.usize(..20) * 4);
        let range = start..start + random.usize(..1000);
        let mut out = BitWriter::default();
        out.fixed(0, lead);
        out.copy(&source, range.clone());
        let mut copy = Bits { bytes: out.bytes(), at: lead as usize };
        let mut original = Bits { bytes: &source, at: start };
        assert!(range.into_iter().all(|_| copy.fixed(1) == original.fixed(1)));
    }
}

#[test]
fn a_reader_keeps_no_more_fields_than_its_block_has_bits() {
    let mut cursor = Cursor::new(&[0; 8], 0..64, 3, &[]);
    assert!(cursor.keep(&[0; 60]).is_ok() && cursor.keep(&[0; 5]).is_err());
}
