"""Runs the function encoder in PyTorch on one core: python encoder.py WEIGHTS < tokens.json

Prints the function's vector and the median time of a call, the better of eager and traced execution.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn

torch.set_num_threads(1)


def read_weights(path: str) -> dict[str, Tensor]:
    weights: dict[str, Tensor] = {}
    with open(path, "rb") as file:
        file.readline()
        while header := file.readline().split():
            rows, cols = int(header[1]), int(header[2])
            values = torch.frombuffer(bytearray(file.read(2 * rows * cols)), dtype=torch.bfloat16)
            weights[header[0].decode()] = values.float().reshape(rows, cols).squeeze(0)
    return weights


def block(weights: dict[str, Tensor], prefix: str) -> nn.Module:
    layer = nn.TransformerEncoderLayer(128, 4, 256, 0.0, nn.GELU("tanh"), batch_first=True, norm_first=True)
    state: dict[str, Tensor] = {}
    for theirs, ours in [("self_attn.in_proj_", "project"), ("self_attn.out_proj.", "mix"), ("linear1.", "grow"), ("linear2.", "shrink")]:
        state |= {theirs + "weight": weights[f"{prefix}{ours}.weight"].T, theirs + "bias": weights[f"{prefix}{ours}.bias"]}
    for theirs, ours in [("norm1.", "attentionNorm"), ("norm2.", "feedNorm")]:
        state |= {theirs + "weight": weights[f"{prefix}{ours}.gain"], theirs + "bias": weights[f"{prefix}{ours}.bias"]}
    layer.load_state_dict(state)
    return layer


class Encoder(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.weights = weights
        self.blocks = nn.Sequential(block(weights, "encoder.0."), block(weights, "encoder.1."))

    def forward(self, tokens: Tensor) -> Tensor:
        rows = self.weights["positions"][: tokens.shape[1]]
        for index, table in enumerate(["subwords", "roles", "uses", "reaches"]):
            rows = rows + self.weights[table][tokens[index]]
        rows = self.blocks(rows[None])[0]
        return nn.functional.layer_norm(rows, [128], self.weights["encoder.norm.gain"], self.weights["encoder.norm.bias"]).amax(0)


def median_nanoseconds(run: Callable[[Tensor], Tensor], tokens: Tensor) -> float:
    times = []
    for _ in range(1000):
        start = time.perf_counter_ns()
        run(tokens)
        times.append(time.perf_counter_ns() - start)
    return statistics.median(times)


def main() -> None:
    tokens = torch.tensor([[token["ID"], token["Role"], token["Use"], token["Reach"]] for token in json.load(sys.stdin)]).T
    encoder = Encoder(read_weights(sys.argv[1])).eval()
    with torch.no_grad():
        traced = torch.jit.freeze(torch.jit.trace(encoder, tokens, check_trace=False))
        fastest = min(median_nanoseconds(encoder, tokens), median_nanoseconds(traced, tokens))
        print(json.dumps({"Vector": encoder(tokens).tolist(), "Nanoseconds": fastest}))


main()
