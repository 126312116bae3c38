package malicious

import (
	"math"

	"solward/models/classical"
	"solward/models/nn"
)

// A Kind is a sort of malicious contract that the training data covers. Phishing is not one.
type Kind int

// The kinds.
const (
	Ponzi Kind = iota
	RugPull
	Honeypot
	// Bot is a front-running bot or, rarely, the contract of an attacker.
	Bot
	Kinds
)

func (k Kind) String() string {
	return [Kinds]string{"ponzi", "rug-pull", "honeypot", "front-running"}[k]
}

// MarshalText gives the kind's name in JSON.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Plural names the contracts of a kind, for a sentence.
func (k Kind) Plural() string {
	return [Kinds]string{"Ponzi schemes", "rug-pull tokens", "honeypots", "front-running bots"}[k]
}

// Logits holds, for each kind, the log odds that a contract is of that kind and not an ordinary one.
type Logits [Kinds]float64

// A Head turns the vectors of a contract's windows or functions into logits.
type Head struct {
	norm         *nn.Norm
	hidden, last *nn.Linear
	width        int
}

func newHead(params *nn.Params, width int) *Head {
	const units = 64
	return &Head{params.Norm("head.norm", width), params.Linear("head.hidden", width, units), params.Linear("head.last", units, int(Kinds)), width}
}

// Apply returns one row per contract, given the stacked vectors and each contract's number of them.
func (h *Head) Apply(tape *nn.Tape, vectors *nn.Tensor, counts []int) *nn.Tensor {
	hidden := tape.GELU(h.hidden.Apply(tape, h.norm.Apply(tape, vectors)))
	return h.last.Apply(tape, tape.Dropout(tape.MaxPool(hidden, counts), 0.1))
}

// Logits scores one contract.
func (h *Head) Logits(vectors [][]float32) (logits Logits) {
	tape := nn.Infer()
	defer tape.Release()
	for kind, logit := range h.Apply(tape, tape.Stack(vectors, h.width), []int{len(vectors)}).Data {
		logits[kind] = float64(logit)
	}
	return logits
}

// An Ensemble joins the opinions of several models.
type Ensemble struct {
	Version int
	// Weights holds one weight for each model.
	Weights []float64
	// Thresholds holds the joint logit from which each kind is reported. It is +Inf for a kind that was never seen.
	Thresholds Logits
}

// Join returns the joint logits.
func (e *Ensemble) Join(opinions []Logits) (joint Logits) {
	for index, weight := range e.Weights {
		for kind, logit := range opinions[index] {
			joint[kind] += weight * logit
		}
	}
	return joint
}

// A Verdict says which kind a contract comes closest to.
type Verdict struct {
	Kind Kind
	// Score lies between 0 and 1, and is one half at the kind's threshold. It is not a probability.
	Score float64
}

// Suspicious reports whether the contract reaches the threshold.
func (v Verdict) Suspicious() bool { return v.Score >= 0.5 }

// Closest returns the kind that lies farthest above, or least below, its threshold, and by how much.
func (e *Ensemble) Closest(opinions []Logits) (closest Kind, margin float64) {
	margin = math.Inf(-1)
	for kind, logit := range e.Join(opinions) {
		if logit-e.Thresholds[kind] > margin {
			closest, margin = Kind(kind), logit-e.Thresholds[kind]
		}
	}
	return closest, margin
}

// Judge turns the closest kind's margin into a score.
func (e *Ensemble) Judge(opinions []Logits) Verdict {
	// The spread keeps ordinary contracts apart in the two decimals that users see.
	const spread = 2
	closest, margin := e.Closest(opinions)
	return Verdict{closest, classical.Sigmoid(margin / spread)}
}
