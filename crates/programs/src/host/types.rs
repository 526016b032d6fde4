//! The objects that a program is given, and their members. The catalogue's vocabulary has the help for each.

use superstep_language::{HostMember, HostObject, HostType, Object};

/// Declares a host type's members, and an enum that names them by index.
macro_rules! members {
    ($name:ident { $($variant:ident: $kind:ident $usage:literal,)* }) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum $name {
            $($variant,)*
        }

        impl $name {
            const MEMBERS: &[HostMember] = &[$(HostMember::$kind($usage),)*];

            pub fn at(index: usize) -> Self {
                [$(Self::$variant,)*][index]
            }
        }
    };
}

members!(VertexMember {
    Id: attribute "id",
    Value: settable "value",
    Edges: attribute "edges",
    Neighbors: attribute "neighbors",
    OutDegree: attribute "out_degree",
    InEdges: attribute "in_edges",
    InDegree: attribute "in_degree",
    Label: attribute "label",
    Data: attribute "data",
    Superstep: attribute "superstep",
    NumVertices: attribute "num_vertices",
    NumEdges: attribute "num_edges",
    Params: attribute "params",
    Send: method "send(target, message)",
    SendToNeighbors: method "send_to_neighbors(message)",
    VoteToHalt: method "vote_to_halt()",
    Aggregate: method "aggregate(name, x)",
    Aggregated: method "aggregated(name)",
    AddEdge: method "add_edge(target, value=1)",
    RemoveEdges: method "remove_edges(target)",
    RequestAddVertex: method "request_add_vertex(id, value)",
    RequestRemoveVertex: method "request_remove_vertex(id)",
    RequestAddEdge: method "request_add_edge(source, target, value=1)",
    RequestRemoveEdges: method "request_remove_edges(source, target)",
    Random: method "random()",
    Work: method "work(units)",
});

members!(EdgeMember {
    Target: attribute "target",
    Value: settable "value",
    Weight: attribute "weight",
    Data: attribute "data",
});

members!(InEdgeMember {
    Source: attribute "source",
    Weight: attribute "weight",
    Data: attribute "data",
});

members!(MasterMember {
    Superstep: attribute "superstep",
    NumVertices: attribute "num_vertices",
    Params: attribute "params",
    Aggregated: method "aggregated(name)",
    Set: method "set(name, x)",
    Halt: method "halt()",
    Wake: method "wake()",
    Random: method "random()",
});

members!(GasEdgeMember {
    Source: attribute "source",
    Target: attribute "target",
    SourceValue: attribute "source_value",
    TargetValue: attribute "target_value",
    Value: attribute "value",
    Weight: attribute "weight",
    Data: attribute "data",
    SourceDegree: attribute "source_degree",
    Other: attribute "other",
    OtherValue: attribute "other_value",
});

members!(BspMember {
    Pid: attribute "pid",
    Nprocs: attribute "nprocs",
    Superstep: attribute "superstep",
    Params: attribute "params",
    Graph: attribute "graph",
    Register: method "register(name, items)",
    Put: method "put(pid, name, items, offset=0)",
    Get: method "get(pid, name, offset=0, count=1)",
    Send: method "send(pid, message)",
    Sync: method "sync()",
    Owner: method "owner(id)",
    Random: method "random()",
    Work: method "work(units)",
});

members!(BspEdgeMember {
    Target: attribute "target",
    Value: settable "value",
    Weight: attribute "weight",
});

/// The first members of a GAS edge, by GraphX's names, and then [`TRIPLET_METHODS`].
const TRIPLET_MEMBERS: &[HostMember] = &[
    HostMember::attribute("src"),
    HostMember::attribute("dst"),
    HostMember::attribute("src_value"),
    HostMember::attribute("dst_value"),
    HostMember::attribute("value"),
    HostMember::attribute("weight"),
    HostMember::attribute("data"),
    HostMember::method("aggregate(name, x)"),
    HostMember::method("aggregated(name)"),
    HostMember::method("random()"),
];

const TRIPLET_METHODS: [VertexMember; 3] = [VertexMember::Aggregate, VertexMember::Aggregated, VertexMember::Random];

/// The method of `vertex` that a triplet's stands for.
pub(super) fn triplet_method(index: usize) -> VertexMember {
    TRIPLET_METHODS[index + TRIPLET_METHODS.len() - TRIPLET_MEMBERS.len()]
}

/// In the order of [`HostKind`].
pub(crate) const HOST_TYPES: &[HostType] = &[
    HostType { name: "vertex", members: VertexMember::MEMBERS },
    HostType { name: "edge", members: EdgeMember::MEMBERS },
    HostType { name: "master", members: MasterMember::MEMBERS },
    HostType { name: "edge", members: GasEdgeMember::MEMBERS },
    HostType { name: "triplet", members: TRIPLET_MEMBERS },
    HostType { name: "in-edge", members: InEdgeMember::MEMBERS },
    // Those of processor programs come last.
    HostType { name: "bsp", members: BspMember::MEMBERS },
    HostType { name: "edge", members: BspEdgeMember::MEMBERS },
    HostType { name: "reply", members: &[HostMember::attribute("value")] },
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HostKind {
    Vertex,
    Edge,
    Master,
    GasEdge,
    Triplet,
    InEdge,
}

impl HostKind {
    pub(super) fn of(object: HostObject) -> Self {
        [Self::Vertex, Self::Edge, Self::Master, Self::GasEdge, Self::Triplet, Self::InEdge][object.kind()]
    }

    /// The one object of this kind that a call has.
    pub fn object(self) -> Object {
        Object::Host(HostObject::new(self as usize, 0))
    }

    /// Its owner in the vocabulary.
    pub(super) fn owner(self) -> &'static str {
        ["vertex", "edge", "master", "gas_edge", "triplet", "in_edge"][self as usize]
    }
}
