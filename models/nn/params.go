package nn

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
)

// Params is the set of weights of one model, each under a name.
type Params struct {
	names   []string
	tensors []*Tensor
	random  *rand.Rand
}

// NewParams returns an empty set whose weights start from random values.
func NewParams(seed uint64) *Params { return &Params{random: rand.New(rand.NewPCG(seed, 0))} }

// EmptyParams returns a set that draws no random values, for a model that is about to be loaded.
func EmptyParams() *Params { return &Params{} }

// Constant adds a weight with one value everywhere.
func (p *Params) Constant(name string, rows, cols int, value float32) *Tensor {
	weight := NewTensor(rows, cols)
	weight.Learns = true
	if value != 0 {
		fill(weight.Data, func(int) float32 { return value })
	}
	p.names, p.tensors = append(p.names, name), append(p.tensors, weight)
	return weight
}

// Normal adds a weight drawn from a normal distribution.
func (p *Params) Normal(name string, rows, cols int, deviation float64) *Tensor {
	weight := p.Constant(name, rows, cols, 0)
	if p.random != nil {
		fill(weight.Data, func(int) float32 { return float32(p.random.NormFloat64() * deviation) })
	}
	return weight
}

// Sinusoids adds a table of positions that starts as waves, from which attention learns neighbourhood sooner than from noise.
func (p *Params) Sinusoids(name string, positions, width int, amplitude float64) *Tensor {
	weight := p.Constant(name, positions, width, 0)
	if p.random != nil {
		fill(weight.Data, func(index int) float32 {
			position, col := float64(index/width), index%width
			frequency := 2 * math.Pow(float64(positions), -float64(col-col%2)/float64(width))
			return float32(amplitude * math.Sin(position*frequency+float64(col%2)*math.Pi/2))
		})
	}
	return weight
}

// Merge returns a set that shares the weights of all the given sets, to train them together.
func Merge(sets ...*Params) *Params {
	merged := &Params{}
	for _, set := range sets {
		merged.names, merged.tensors = append(merged.names, set.names...), append(merged.tensors, set.tensors...)
	}
	return merged
}

// Tensors returns the weights, in the order in which they were added.
func (p *Params) Tensors() []*Tensor { return p.tensors }

// Freeze stops gradients to all the weights.
func (p *Params) Freeze() {
	for _, weight := range p.tensors {
		weight.Learns = false
	}
}

// Count returns the number of scalars.
func (p *Params) Count() (count int) {
	for _, weight := range p.tensors {
		count += len(weight.Data)
	}
	return count
}

const weightsMagic = "solward weights 1\n"

// MarshalBinary stores each weight as a line with its name and shape, then its values as little-endian bfloat16.
func (p *Params) MarshalBinary() ([]byte, error) {
	data := []byte(weightsMagic)
	for index, weight := range p.tensors {
		data = append(data, p.header(index)...)
		for _, value := range weight.Data {
			if math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) {
				return nil, fmt.Errorf("weight %s is not finite", p.names[index])
			}
			data = binary.LittleEndian.AppendUint16(data, uint16((math.Float32bits(value)+1<<15)>>16))
		}
	}
	return data, nil
}

// UnmarshalBinary fills the weights of a model that has the same layers as the stored one.
func (p *Params) UnmarshalBinary(data []byte) error {
	data, known := bytes.CutPrefix(data, []byte(weightsMagic))
	if !known {
		return errors.New("not a weights file of version 1")
	}
	for index, weight := range p.tensors {
		if data, known = bytes.CutPrefix(data, []byte(p.header(index))); !known || len(data) < 2*len(weight.Data) {
			return fmt.Errorf("the weights file lacks %s as %dx%d", p.names[index], weight.Rows, weight.Cols)
		}
		for element := range weight.Data {
			weight.Data[element] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*element:])) << 16)
		}
		data = data[2*len(weight.Data):]
	}
	if len(data) > 0 {
		return errors.New("the weights file holds more layers than the model")
	}
	return nil
}

func (p *Params) header(index int) string {
	return fmt.Sprintf("%s %d %d\n", p.names[index], p.tensors[index].Rows, p.tensors[index].Cols)
}
