"""Which nets are drawn as supply symbols rather than as wires and labels."""

from soldermask.analysis.traits import is_named
from soldermask.layout.netlist import CAPACITORS, CHIPS, Netlist

_MANY_PARTS = 5


class Supplies:
    def __init__(self, netlist: Netlist) -> None:
        self._heights = dict.fromkeys(netlist.grounds, -1)
        for net in netlist.nets:
            if net in netlist.rails and _is_shared(netlist, net):
                self._heights[net] = _height(netlist, net)

    def __contains__(self, net: str) -> bool:
        return net in self._heights

    def height(self, net: str) -> int:
        """1 for a positive rail, -1 for a ground, -2 for a negative rail and 0 for a signal."""
        return self._heights.get(net, 0)

    def is_ground(self, net: str) -> bool:
        return self.height(net) == -1


def _height(netlist: Netlist, net: str) -> int:
    volts = netlist.nets[net].volts or 0
    if volts < 0 or net.startswith("-"):
        return -2
    on_ground_pin = any(
        is_named("return", netlist.pin(land).name) for land in netlist.on(net, *CHIPS)
    )
    return -1 if not volts and (on_ground_pin or is_named("return", net)) else 1


def _is_shared(netlist: Netlist, net: str) -> bool:
    """A switch node or the stretch between a fuse and a diode is a rail too, but a local one."""
    if any(netlist.pin(land).type == "power_in" for land in netlist.lands[net]):
        return True
    parts = {land.ref for land in netlist.lands[net]}
    smoothed = (netlist.far_net(land.ref, net) for land in netlist.on(net, *CAPACITORS))
    if netlist.on(net, "inductor") and not set(smoothed) & set(netlist.grounds):
        return False
    users = {land.ref for land in netlist.on(net, *CHIPS, "connector", "battery")}
    brought_in = netlist.on(net, "connector") and len(parts) > 2
    return (
        net[0] in "+-"
        or 1 < len(users) < len(parts)
        or len(parts) > _MANY_PARTS
        or bool(brought_in)
    )
