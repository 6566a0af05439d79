//! MPI's calls, and the communicators that say which of them belong together.

use whyslow_model::{Exchange, Map, OrderBy, OrderedSet, Payload, Role};

use super::database::{Database, Field};
use super::process::{Event, Place};

const TABLES: [&str; 4] =
    ["MPI_COLLECTIVES_EVENTS", "MPI_P2P_EVENTS", "MPI_START_WAIT_EVENTS", "MPI_OTHER_EVENTS"];

/// One rank's view of a communicator.
struct Communicator {
    made: i64,
    /// The same on each of its ranks, unlike its handle.
    name: String,
    local_rank: i64,
}

/// By rank and handle, in order of time, since a handle is used again once its communicator is freed.
type Communicators = Map<(i64, i64), Vec<Communicator>>;

/// Calls `add` with the thread and the event of each call.
pub(super) fn each_call(database: &mut Database, add: &mut dyn FnMut(Option<i64>, Option<Event<'_>>)) {
    let mut ranks: Map<i64, i64> = Map::default();
    database.each("MPI_RANKS", ["globalTid", "rank"], |_, [thread, rank]| {
        ranks.extend(thread.number().map(super::pid).zip(rank.number()));
    });
    let communicators = communicators(database);
    // A call has a row for each of its requests or messages.
    let mut calls = OrderedSet::default();
    for table in TABLES {
        let columns = ["start", "end", "globalTid", "textId", "remoteRank", "commHandle", "commUid"];
        database.each(table, columns, |strings, [start, end, thread, name, peer, handle, id]| {
            if !calls.insert([start, end, thread, name].map(Field::number)) {
                return;
            }
            let (place, name) =
                (Place::Thread(thread.number().unwrap_or(0)), name.text(strings).unwrap_or("MPI"));
            let communicator = || {
                let rank = *ranks.get(&super::pid(thread.number()?))?;
                let own = communicators.get(&(rank, id.number().or(handle.number())?))?;
                own[..own.partition_point(|each| Some(each.made) <= start.number())].last()
            };
            // A receive from any source has a negative one.
            let peer = peer.number().and_then(|peer| u32::try_from(peer).ok());
            let (group, peer) = match (communicator(), peer) {
                // The peer is a rank of the communicator, whose members may be in other files. So the two ends
                // are known as a group of their own.
                (Some(Communicator { name: group, local_rank, .. }), Some(peer)) => {
                    let ends = [*local_rank, peer.into()];
                    let [from, to] =
                        if name.to_lowercase().contains("send") { ends } else { [ends[1], ends[0]] };
                    (Some(format!("{group} from {from} to {to}")), None)
                }
                (Some(communicator), None) if table == TABLES[0] => (Some(communicator.name.clone()), None),
                (_, peer) => (None, peer),
            };
            let payload = (group.is_some() || peer.is_some())
                .then(|| Payload::Exchange(Box::new(Exchange { peer, ..Exchange::default() })));
            let event = Event::new(place, name, Role::Comm, start.number(), end.number());
            add(thread.number(), event.map(|event| Event { payload, group, ..event }));
        });
    }
}

fn communicators(database: &mut Database) -> Communicators {
    let mut known = Communicators::default();
    let columns = ["rank", "timestamp", "commHandle", "commUid", "localRank", "groupRoot", "groupRootUid"];
    database.each("MPI_COMMUNICATORS", columns, |_, fields| {
        let [rank, made, handle, id, local_rank, root, root_id] = fields.map(Field::number);
        let name = id.map(|id| id.to_string()).or(root.zip(root_id).map(|(root, id)| format!("{root}.{id}")));
        let Some(((rank, local_rank), name)) = rank.zip(local_rank).zip(name) else { return };
        for key in handle.into_iter().chain(id) {
            let communicator =
                Communicator { made: made.unwrap_or(i64::MIN), name: name.clone(), local_rank };
            known.entry((rank, key)).or_default().push(communicator);
        }
    });
    known.values_mut().for_each(|own| own.order_by_key(|each| each.made));
    known
}
