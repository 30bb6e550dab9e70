//! An object's state is a function of the set of its events.

use hookledger_core::Verdict::{New, StaleVersion, VersionConflict};
use hookledger_core::Version::{Counter, Instant};
use hookledger_core::{Change, ObjectState, Seen, Verdict, classify};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::object_model::{Event, check_orders_agree};

/// Some events, and the same events shuffled with the first two repeated.
fn two_orders() -> impl Strategy<Value = (Vec<Event>, Vec<Event>)> {
    (any::<bool>(), vec(any::<[u8; 4]>(), 2..8)).prop_flat_map(|(instants, draws)| {
        let events: Vec<_> = draws.into_iter().map(|draw| Event::new(instants, draw)).collect();
        let repeated = [&events[..], &events[..2]].concat();
        (Just(events), Just(repeated).prop_shuffle())
    })
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn any_order_of_arrival_agrees_with_the_model((one, other) in two_orders()) {
        check_orders_agree(&one, &other);
    }
}

fn apply<const N: usize>(state: &mut ObjectState, changes: [Change; N]) -> [Verdict; N] {
    changes.map(|change| classify(Seen::Neither, Some((state, &change))))
}

#[test]
fn an_orders_life_within_one_second_ends_settled() {
    let [pending, paid, refunded] = [1, 2, 3]
        .map(|place| Change::snapshot(Instant(5), place.into()).with_status(place, place == 3));
    let mut order = ObjectState::default();
    assert_eq!(apply(&mut order, [pending, refunded, paid]), [New, New, StaleVersion]);
    assert_eq!((order.leader(), order.is_unsettled()), (Some(&refunded), false));
}

#[test]
fn an_equal_counter_is_stale_and_leaves_the_first_in_place() {
    let [first, second] = [1, 2].map(|content| Change::snapshot(Counter(5), content));
    let mut order = ObjectState::default();
    assert_eq!(apply(&mut order, [first, second]), [New, StaleVersion]);
    assert_eq!((order.leader(), order.is_unsettled()), (Some(&first), true));
}

#[test]
fn an_old_event_is_no_party_to_a_later_dispute() {
    let changes = [(5, 1), (5, 2), (4, 3)].map(|(at, is)| Change::snapshot(Instant(at), is));
    assert_eq!(apply(&mut ObjectState::default(), changes), [New, VersionConflict, StaleVersion]);
}

#[test]
fn an_unreadable_event_unsettles_until_it_is_read_or_overruled() {
    let snapshot = |at| Change::snapshot(Instant(at), 1);
    let mut order = ObjectState::default();
    order.note_unreadable();
    assert_eq!(apply(&mut order, [snapshot(5), snapshot(4).vouched(9)]), [New, StaleVersion]);
    assert!(order.is_unsettled());

    let ways_out: [&dyn Fn(&mut ObjectState); 3] = [
        &ObjectState::forget_unreadable,
        &|order| assert_eq!(apply(order, [snapshot(5).vouched(9)]), [New]),
        &|order| assert_eq!(apply(order, [Change::tombstone(None)]), [New]),
    ];
    for way_out in ways_out {
        let mut order = order;
        way_out(&mut order);
        assert!(!order.is_unsettled());
    }
}

#[test]
fn a_stored_form_of_another_length_or_with_a_bad_flag_is_refused() {
    let mut bytes = ObjectState::default().to_bytes().to_vec();
    assert_eq!(ObjectState::from_bytes(&bytes[1..]), None);
    assert_eq!(ObjectState::from_bytes(&[&bytes[..], &[0]].concat()), None);
    bytes[0] = 2;
    assert_eq!(ObjectState::from_bytes(&bytes), None);
}
