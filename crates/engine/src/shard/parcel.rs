//! The mail and the requests that pass between shards, and the barrier that takes them in.

use serde::{Deserialize, Serialize};
use superstep_base::{Result, Value};
use superstep_graph::Id;
use superstep_model::{EdgeOrigin, Ids};

use super::{Shard, ShardResult, ShardStage, from_bytes, to_bytes};
use crate::barrier::exchange;
use crate::mail::{Route, Sent};
use crate::outbox::Outbox;
use crate::topology::{Topology, TopologyChange};
use crate::{Edge, Missing, Tuning, ValueProgram, VertexId};

/// From one shard to one shard, in sender order. Slots mean nothing outside their shard, so it has ids.
#[derive(Default, Serialize, Deserialize)]
struct Parcel {
    /// The sender, the message, and how many of `targets` get it. A broadcast is stored once.
    messages: Vec<(Id, Value, usize)>,
    targets: Vec<Id>,
    /// The sender, the vertex to change, and how.
    requests: Vec<(Id, Id, Request)>,
}

#[derive(Serialize, Deserialize)]
enum Request {
    RemoveEdges(Id),
    RemoveVertex,
    AddVertex(Value),
    AddEdge(Id, Value, EdgeOrigin),
}

impl Request {
    fn of<P: ValueProgram>(change: TopologyChange<P>, ids: &Ids) -> Self {
        match change {
            TopologyChange::RemoveEdges(_, target) => Self::RemoveEdges(ids.id(target.0)),
            TopologyChange::RemoveVertex(_) => Self::RemoveVertex,
            TopologyChange::AddVertex(_, value) => Self::AddVertex(value),
            TopologyChange::AddEdge(_, edge) => Self::AddEdge(ids.id(edge.target.0), edge.value, edge.origin),
        }
    }

    fn change<P: ValueProgram>(self, subject: u32, ids: &Ids) -> Result<TopologyChange<P>> {
        Ok(match self {
            Self::RemoveEdges(target) => TopologyChange::RemoveEdges(subject, VertexId(ids.slot(&target)?)),
            Self::RemoveVertex => TopologyChange::RemoveVertex(subject),
            Self::AddVertex(value) => TopologyChange::AddVertex(subject, value),
            Self::AddEdge(target, value, origin) => {
                TopologyChange::AddEdge(subject, Edge { target: VertexId(ids.slot(&target)?), value, origin })
            }
        })
    }
}

impl<P: ValueProgram> Shard<P> {
    /// By the shard that gets them: the parcels, and the numbers of messages.
    pub(super) fn parcels(&self, outbox: Outbox<P>) -> (Vec<Option<Vec<u8>>>, Vec<u64>) {
        let setup = &self.run.shared.setup;
        let (ids, outgoing) = (&setup.ids, &setup.arcs().outgoing);
        let mut parcels: Vec<Parcel> = (0..self.count()).map(|_| Parcel::default()).collect();
        for sent in &outbox.mail {
            let (sender, mut last_owner) = (ids.id(sent.sender), None);
            for &target in sent.targets(outgoing) {
                let owner = self.owner(target);
                let parcel = &mut parcels[owner];
                match parcel.messages.last_mut() {
                    Some((.., count)) if last_owner == Some(owner) => *count += 1,
                    _ => parcel.messages.push((sender.clone(), sent.message.clone(), 1)),
                }
                parcel.targets.push(ids.id(target));
                last_owner = Some(owner);
            }
        }
        for (sender, change) in outbox.requests {
            let subject = change.subject();
            parcels[self.owner(subject)].requests.push((ids.id(sender), ids.id(subject), Request::of(change, ids)));
        }
        let bytes = |parcel: &Parcel| (parcel.targets.len() + parcel.requests.len() > 0).then(|| to_bytes(parcel));
        parcels.iter().map(|parcel| (bytes(parcel), parcel.targets.len() as u64)).unzip()
    }

    /// Applies the requests of `parcels`, which are in the order of the shards that sent them, and delivers their mail.
    pub fn barrier(&mut self, parcels: &[&[u8]]) -> ShardResult<()> {
        let mut stage = ShardStage::Requests;
        self.take_in(parcels, &mut stage).map_err(|error| self.failure(stage, error))
    }

    fn take_in(&mut self, parcels: &[&[u8]], stage: &mut ShardStage) -> Result<()> {
        let mut parcels = parcels.iter().map(|bytes| from_bytes(bytes)).collect::<Result<Vec<Parcel>>>()?;
        let (shared, vertices) = (&*self.run.shared, &mut self.run.vertices);
        let (ids, missing, rewired) = (&shared.setup.ids, shared.rules.missing, vertices.rewired.clone());
        let context = self.globals.context(shared, rewired.as_ref());
        let mut topology = Topology { vertices, program: &shared.program, context: &context, missing };

        let requests = parcels.iter_mut().flat_map(|parcel| parcel.requests.drain(..));
        let changes = requests.map(|(sender, subject, request)| {
            // Only an error names the sender, and a slot for each would fill the table of new ids.
            let subject = ids.slot(&subject)?;
            let may_fail = missing == Missing::Error && matches!(request, Request::AddEdge(..));
            Ok((if may_fail { ids.slot(&sender)? } else { subject }, request.change(subject, ids)?))
        });
        topology.apply(changes.collect::<Result<_>>()?)?;

        *stage = ShardStage::Missing;
        let mut mail = Vec::with_capacity(parcels.iter().map(|parcel| parcel.targets.len()).sum());
        for Parcel { messages, targets, .. } in parcels {
            let mut targets = targets.iter();
            for (sender, message, count) in messages {
                for target in targets.by_ref().take(count) {
                    let target = ids.slot(target)?;
                    let fails = missing == Missing::Error && !topology.vertices.exists(target);
                    let sender = if fails { ids.slot(&sender)? } else { target };
                    if topology.ensure_exists(target, sender, "mail for")? {
                        mail.push(Sent { sender, target, message: message.clone() });
                    }
                }
            }
        }

        *stage = ShardStage::Delivery;
        let outbox = Outbox { sent: mail.len() as u64, mail, pullable: false, ..Outbox::empty() };
        let route = Route { tuning: Tuning::INTERPRETED, buffers: None, traffic: None };
        exchange(shared, topology.vertices, &context, &mut [outbox], route).map(drop)
    }
}
