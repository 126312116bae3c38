package nn

import (
	"fmt"
	"math"
)

// A Linear layer is a matrix and a bias, and optionally a low-rank adapter (LoRA) whose output is added.
type Linear struct {
	Weight, Bias *Tensor
	down, up     *Tensor
}

// Linear adds a dense layer.
func (p *Params) Linear(name string, in, out int) *Linear {
	return &Linear{Weight: p.Normal(name+".weight", in, out, 0.6/math.Sqrt(float64(in))), Bias: p.Constant(name+".bias", 1, out, 0)}
}

// Adapt returns a layer that shares the weights of base and adds an adapter, which starts as zero and lives in p.
func (p *Params) Adapt(name string, base *Linear, rank int) *Linear {
	in, out := base.Weight.Rows, base.Weight.Cols
	return &Linear{base.Weight, base.Bias, p.Normal(name+".down", in, rank, 1/math.Sqrt(float64(in))), p.Constant(name+".up", rank, out, 0)}
}

// Apply maps each row.
func (l *Linear) Apply(t *Tape, x *Tensor) *Tensor {
	out := t.Affine(x, l.Weight, l.Bias)
	if l.down == nil {
		return out
	}
	return t.Add(out, t.Affine(t.Affine(x, l.down, nil), l.up, nil))
}

// A Norm is a layer normalization.
type Norm struct{ gain, bias *Tensor }

// Norm adds a layer normalization.
func (p *Params) Norm(name string, width int) *Norm {
	return &Norm{p.Constant(name+".gain", 1, width, 1), p.Constant(name+".bias", 1, width, 0)}
}

// Apply normalizes each row.
func (n *Norm) Apply(t *Tape, x *Tensor) *Tensor { return t.Normalize(x, n.gain, n.bias) }

// A Shape sizes a Transformer. Heads of width 32 suit the kernels best.
type Shape struct {
	Layers, Width, Heads, FeedForward int
	Mask                              Mask
}

// A Transformer is a stack of attention blocks that normalize first, with a last normalization. It has no embeddings.
type Transformer struct {
	shape  Shape
	blocks []block
	last   *Norm
}

type block struct {
	attentionNorm, feedNorm    *Norm
	project, mix, grow, shrink *Linear
}

// Transformer adds an encoder or, with the Causal mask, a decoder.
func (p *Params) Transformer(name string, shape Shape) *Transformer {
	stack := &Transformer{shape: shape, last: p.Norm(name+".norm", shape.Width)}
	for layer := range shape.Layers {
		prefix := fmt.Sprintf("%s.%d.", name, layer)
		stack.blocks = append(stack.blocks, block{
			attentionNorm: p.Norm(prefix+"attentionNorm", shape.Width),
			project:       p.Linear(prefix+"project", shape.Width, 3*shape.Width),
			mix:           p.Linear(prefix+"mix", shape.Width, shape.Width),
			feedNorm:      p.Norm(prefix+"feedNorm", shape.Width),
			grow:          p.Linear(prefix+"grow", shape.Width, shape.FeedForward),
			shrink:        p.Linear(prefix+"shrink", shape.FeedForward, shape.Width),
		})
	}
	return stack
}

// AdaptTransformer returns a copy of base with an adapter on the attention layers of each block. Base is not changed.
func (p *Params) AdaptTransformer(name string, base *Transformer, rank int) *Transformer {
	adapted := &Transformer{shape: base.shape, last: base.last}
	for layer, block := range base.blocks {
		prefix := fmt.Sprintf("%s.%d.", name, layer)
		block.project = p.Adapt(prefix+"project", block.project, rank)
		block.mix = p.Adapt(prefix+"mix", block.mix, rank)
		adapted.blocks = append(adapted.blocks, block)
	}
	return adapted
}

// Apply turns the embedded rows of each sequence into rows that know their context.
func (s *Transformer) Apply(t *Tape, x *Tensor, lengths []int) *Tensor {
	for _, block := range s.blocks {
		attended := t.Attend(block.project.Apply(t, block.attentionNorm.Apply(t, x)), lengths, s.shape.Heads, s.shape.Mask)
		x = t.Add(x, block.mix.Apply(t, attended))
		x = t.Add(x, block.shrink.Apply(t, t.GELU(block.grow.Apply(t, block.feedNorm.Apply(t, x)))))
	}
	return s.last.Apply(t, x)
}
