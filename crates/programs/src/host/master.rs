//! The attributes and methods of `master`.

use superstep_language::{Object, VirtualMachine};

use super::types::MasterMember;
use super::{CallHost, Caller, HostResult, count_object, text_argument};

impl CallHost<'_, '_> {
    pub(super) fn master_member(
        &mut self,
        machine: &mut VirtualMachine,
        member: MasterMember,
        arguments: &[Object],
    ) -> HostResult {
        let Caller::Master(master) = &mut self.caller else { return Ok(Object::None) };
        match member {
            MasterMember::Superstep => return Ok(count_object(master.superstep())),
            MasterMember::NumVertices => return Ok(count_object(master.num_vertices())),
            MasterMember::Params => return self.params(machine),
            MasterMember::Aggregated => {
                let value = master.aggregated(text_argument(machine, arguments[0])?)?;
                return Ok(machine.to_object(value)?);
            }
            MasterMember::Set => {
                let value = machine.to_value(arguments[1])?;
                master.set(text_argument(machine, arguments[0])?, value)?;
            }
            MasterMember::Halt => master.halt(),
            MasterMember::Wake => master.wake()?,
            MasterMember::Random => return Ok(master.random().into()),
        }
        Ok(Object::None)
    }
}
