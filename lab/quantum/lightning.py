"""Runs circuits on PennyLane's lightning.qubit for speed.go: one JSON job in a line, one JSON answer out.

The tapes are built before the clock starts and go straight to the device, which is PennyLane's fastest path.
"""

import json
import sys
import time
from typing import TypedDict

import pennylane as qml


class Gate(TypedDict):
    Kind: str
    Target: int
    Control: int


ROTATIONS = {"rx": qml.RX, "ry": qml.RY, "rz": qml.RZ}


def tape(gates: list[Gate], angles: list[float]) -> qml.tape.QuantumScript:
    remaining = iter(angles)
    operations = [
        qml.CNOT([gate["Control"], gate["Target"]])
        if gate["Kind"] == "cx"
        else ROTATIONS[gate["Kind"]](next(remaining), gate["Target"])
        for gate in gates
    ]
    return qml.tape.QuantumScript(operations, [qml.expval(qml.Z(0))])


devices: dict[int, qml.devices.Device] = {}
for line in sys.stdin:
    job = json.loads(line)
    qubits = job["Circuit"]["Qubits"]
    if qubits not in devices:
        devices[qubits] = qml.device("lightning.qubit", wires=qubits)
    device = devices[qubits]
    tapes = [tape(job["Circuit"]["Gates"], angles) for angles in job["Angles"]]
    config = device.setup_execution_config(qml.devices.ExecutionConfig(gradient_method="adjoint"))
    wall, cpu = time.perf_counter(), time.process_time()
    if job["WithGradients"]:
        values, gradients = device.execute_and_compute_derivatives(tapes, config)
    else:
        values, gradients = device.execute(tapes, config), []
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    numbers = [float(value) for value in values] + [float(slope) for gradient in gradients for slope in gradient]
    print(json.dumps({"Wall": wall, "CPU": cpu, "Numbers": numbers}), flush=True)
