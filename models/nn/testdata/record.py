"""Records PyTorch's outputs and gradients for each layer: python record.py > pytorch.json"""

import json
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

LENGTHS = [5, 1, 9]
ROWS, WIDTH, UNITS = sum(LENGTHS), 12, 5
Weights = dict[str, Tensor]
torch.manual_seed(1)


def draw(*shape: int) -> Tensor:
    return (torch.randn(*shape, dtype=torch.float64) * 0.6).round(decimals=2).requires_grad_()


def linear(name: str, inputs: int, outputs: int) -> Weights:
    return {f"{name}.weight": draw(inputs, outputs), f"{name}.bias": draw(outputs)}


def norm(name: str) -> Weights:
    return {f"{name}.gain": draw(WIDTH), f"{name}.bias": draw(WIDTH)}


def block_weights() -> Weights:
    return (norm("stack.norm") | norm("stack.0.attentionNorm") | norm("stack.0.feedNorm")
            | linear("stack.0.project", WIDTH, 3 * WIDTH) | linear("stack.0.mix", WIDTH, WIDTH)
            | linear("stack.0.grow", WIDTH, 10) | linear("stack.0.shrink", 10, WIDTH))


def transformer(w: Weights, causal: bool) -> Tensor:
    layer = nn.TransformerEncoderLayer(WIDTH, 2, 10, 0.0, nn.GELU("tanh"), norm_first=True).double()
    named: Weights = {}
    for theirs, ours in [("self_attn.in_proj_", "project"), ("self_attn.out_proj.", "mix"), ("linear1.", "grow"), ("linear2.", "shrink")]:
        matrix = w[f"stack.0.{ours}.weight"]
        if f"lora.0.{ours}.up" in w:
            matrix = matrix + w[f"lora.0.{ours}.down"] @ w[f"lora.0.{ours}.up"]
        named |= {theirs + "weight": matrix.T, theirs + "bias": w[f"stack.0.{ours}.bias"]}
    for theirs, ours in [("norm1.", "attentionNorm"), ("norm2.", "feedNorm")]:
        named |= {theirs + "weight": w[f"stack.0.{ours}.gain"], theirs + "bias": w[f"stack.0.{ours}.bias"]}
    rows = []
    for sequence in w["x"].split(LENGTHS):
        mask = nn.Transformer.generate_square_subsequent_mask(len(sequence)).double() if causal else None
        rows.append(torch.func.functional_call(layer, named, (sequence, mask)))
    return F.layer_norm(torch.cat(rows), [WIDTH], w["stack.norm.gain"], w["stack.norm.bias"])


def lstm_weights() -> Weights:
    weights: Weights = {}
    for way in ["forward", "backward"]:
        weights |= linear(f"lstm.{way}.input", WIDTH, 4 * UNITS) | {f"lstm.{way}.recurrent": draw(UNITS, 4 * UNITS)}
    return weights


def bilstm(w: Weights) -> Tensor:
    layer = nn.LSTM(WIDTH, UNITS, bidirectional=True).double()
    named: Weights = {}
    for suffix, way in [("l0", "forward"), ("l0_reverse", "backward")]:
        named |= {f"weight_ih_{suffix}": w[f"lstm.{way}.input.weight"].T, f"weight_hh_{suffix}": w[f"lstm.{way}.recurrent"].T,
                  f"bias_ih_{suffix}": w[f"lstm.{way}.input.bias"], f"bias_hh_{suffix}": torch.zeros(4 * UNITS).double()}
    return torch.stack([torch.func.functional_call(layer, named, (part,))[1][0].flatten() for part in w["x"].split(LENGTHS)])


def focal(x: Tensor) -> Tensor:
    targets = (torch.arange(x.numel()) % 3 - 1).reshape(x.shape).double()
    surprise = F.binary_cross_entropy_with_logits(x, targets, reduction="none")
    return ((1 - torch.exp(-surprise)) ** 2 * surprise * (targets >= 0)).mean()


def numbers(tensor: Tensor) -> list[float]:
    return [float(f"{value:.6g}") for value in tensor.detach().flatten().tolist()]


def record(weights: Weights, run: Callable[[Weights], Tensor]) -> dict[str, object]:
    weights["x"] = draw(ROWS, WIDTH)
    output = run(weights)
    probe = draw(output.numel()).detach()
    (output.flatten() * probe).sum().backward()
    return {"Weights": {name: numbers(weight) for name, weight in weights.items()},
            "Grads": {name: numbers(weight.grad) for name, weight in weights.items() if weight.grad is not None},
            "Output": numbers(output), "Probe": numbers(probe)}


def adamw() -> dict[str, object]:
    x, steps = draw(ROWS, WIDTH), 40
    start = numbers(x)
    optimizer = torch.optim.AdamW([x], weight_decay=0.1)
    for step in range(1, steps + 1):
        optimizer.param_groups[0]["lr"] = 0.02 * min(20 * step / steps, (steps - step + 1) / steps)
        optimizer.zero_grad()
        (F.mse_loss(x, torch.zeros_like(x)) * 20).backward()
        nn.utils.clip_grad_norm_([x], 1)
        optimizer.step()
    return {"Weights": {"x": start}, "Output": numbers(x)}


ADAPTERS = {"lora.0.project.down": (WIDTH, 2), "lora.0.project.up": (2, 3 * WIDTH), "lora.0.mix.down": (WIDTH, 2), "lora.0.mix.up": (2, WIDTH)}
CASES = {
    "linear": record(linear("dense", WIDTH, 7), lambda w: F.linear(w["x"], w["dense.weight"].T, w["dense.bias"])),
    "norm": record(norm("norm"), lambda w: F.layer_norm(w["x"], [WIDTH], w["norm.gain"], w["norm.bias"])),
    "gelu": record({}, lambda w: F.gelu(w["x"], approximate="tanh")),
    "tied embedding": record({}, lambda w: F.embedding(torch.tensor([3, 0, 3]), w["x"]) @ w["x"].T),
    "mean pool": record({}, lambda w: torch.stack([part.mean(0) for part in w["x"].split(LENGTHS)])),
    "max pool": record({}, lambda w: torch.stack([part.max(0).values for part in w["x"].split(LENGTHS)])),
    "encoder": record(block_weights(), lambda w: transformer(w, False)),
    "adapted decoder": record(block_weights() | {name: draw(*shape) for name, shape in ADAPTERS.items()}, lambda w: transformer(w, True)),
    "bilstm": record(lstm_weights(), bilstm),
    "cross-entropy": record({}, lambda w: F.cross_entropy(w["x"], torch.arange(ROWS) % WIDTH)),
    "focal loss": record({}, lambda w: focal(w["x"])),
    "adamw": adamw(),
}
print(json.dumps(CASES, separators=(",", ":")))
