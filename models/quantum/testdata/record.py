"""Prints what PennyLane computes for seeded random circuits, as the JSON that pennylane_test.go reads.

    python record.py SEED COUNT > pennylane.json
"""

import json
import random
import sys
from typing import TypedDict

import numpy as np
import pennylane as qml


class Gate(TypedDict):
    Kind: str
    Target: int
    Control: int


ROTATIONS = {"rx": qml.RX, "ry": qml.RY, "rz": qml.RZ}
FIXED = {"h": qml.Hadamard, "x": qml.PauliX}


def random_angles(count: int) -> list[float]:
    return [round(random.uniform(-4, 4), 4) for _ in range(count)]


def random_gates(qubits: int) -> list[Gate]:
    gates: list[Gate] = [{"Kind": "ry", "Target": 0, "Control": 0}]
    for _ in range(random.randint(10, 40)):
        kind = random.choice([*ROTATIONS, *FIXED] + ["cx", "cx"] * (qubits > 1))
        target, control = random.sample(range(qubits), 2) if kind == "cx" else (random.randrange(qubits), 0)
        gates.append({"Kind": kind, "Target": target, "Control": control})
    return gates


def circuit_case() -> dict[str, object]:
    qubits = random.randint(1, 6)
    gates = random_gates(qubits)
    angles = random_angles(sum(gate["Kind"] in ROTATIONS for gate in gates))
    device = qml.device("default.qubit", wires=qubits)

    def run(values: np.ndarray, measurement: qml.measurements.MeasurementProcess) -> object:
        remaining = iter(values)
        for gate in gates:
            if gate["Kind"] == "cx":
                qml.CNOT([gate["Control"], gate["Target"]])
            elif gate["Kind"] in FIXED:
                FIXED[gate["Kind"]](gate["Target"])
            else:
                ROTATIONS[gate["Kind"]](next(remaining), gate["Target"])
        return qml.apply(measurement)

    node, z0 = qml.QNode(run, device), qml.expval(qml.Z(0))
    state = node(angles, qml.state())
    return {
        "Circuit": {"Qubits": qubits, "Gates": gates},
        "Angles": angles,
        "Real": state.real.tolist(),
        "Imaginary": state.imag.tolist(),
        "Z0": float(node(angles, z0)),
        "Gradient": qml.grad(lambda values: node(values, z0))(qml.numpy.array(angles)).tolist(),
    }


def ring(qubits: int) -> None:
    for qubit in range(qubits):
        qml.CNOT([qubit, (qubit + 1) % qubits])


def vqc_case() -> dict[str, object]:
    angles = random_angles(70)

    @qml.qnode(qml.device("default.qubit", wires=10))
    def node(values: np.ndarray) -> object:
        qml.AngleEmbedding(values[:10], wires=range(10), rotation="Y")
        qml.StronglyEntanglingLayers(values[10:].reshape(2, 10, 3), wires=range(10))
        return qml.expval(qml.Z(0))

    values = qml.numpy.array(angles)
    return {"Angles": angles, "Z0": float(node(values)), "Gradient": qml.grad(node)(values).tolist()}


def noisy_qnn_case() -> dict[str, object]:
    qubits = 3
    angles = [angle / 8 for angle in random_angles(9 * qubits)]

    @qml.qnode(qml.device("default.mixed", wires=qubits))
    def node() -> object:
        for block in np.reshape(angles, (3, -1)):
            qml.AngleEmbedding(block[:qubits], wires=range(qubits), rotation="Y")
            for qubit, (phi, theta) in enumerate(block[qubits:].reshape(qubits, 2)):
                qml.RZ(phi, qubit)
                qml.RY(theta, qubit)
                qml.DepolarizingChannel(0.05, qubit)
            ring(qubits)
        return qml.expval(qml.Z(0))

    return {"Angles": angles, "Z0": float(node())}


def kernel_case() -> dict[str, object]:
    qubits = 5
    rows = [random_angles(qubits) for _ in range(4)]

    def feature_map(row: list[float]) -> None:
        for _ in range(2):
            for qubit, value in enumerate(row):
                qml.Hadamard(qubit)
                qml.RZ(value, qubit)
            ring(qubits)

    @qml.qnode(qml.device("default.qubit", wires=qubits))
    def overlap(first: list[float], second: list[float]) -> object:
        feature_map(first)
        qml.adjoint(feature_map)(second)
        return qml.probs()

    return {"Rows": rows, "Fidelities": [float(overlap(first, second)[0]) for first in rows for second in rows]}


random.seed(int(sys.argv[1]))
circuits = [circuit_case() for _ in range(int(sys.argv[2]))]
record = {"Circuits": circuits, "VQC": vqc_case(), "NoisyQNN": noisy_qnn_case(), "Kernel": kernel_case()}
print(json.dumps({"PennyLane": qml.__version__, **record}, separators=(",", ":")))
