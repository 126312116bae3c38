package malicious

import (
	"bytes"
	"errors"
	"image/color"
	"math"
	"os"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	model "solward/models/malicious"
)

const (
	panelSize  = 16 * vg.Centimeter
	ringRadius = 4.8 * vg.Centimeter
)

// DrawNetworks draws the graphs of ordinary and of malicious code side by side, with the opcodes at the same places.
// A dependency that the other graph lacks, in either direction, is coloured.
func (l *Lab) DrawNetworks(path string) error {
	shipped, err := model.LoadCodeModel(os.DirFS(l.Weights))
	if err != nil {
		return err
	}
	networks, canvas := &shipped.Networks, vgsvg.New(2*panelSize, panelSize)
	page := draw.New(canvas)
	page.FillPolygon(color.White, []vg.Point{page.Min, {X: page.Max.X}, page.Max, {Y: page.Max.Y}})
	panels := draw.Tiles{Rows: 1, Cols: 2}
	left, right := ring{panels.At(page, 0, 0), networks.Variables}, ring{panels.At(page, 1, 0), networks.Variables}
	left.drawLabels("Ordinary code (blue: only here)")
	left.drawArcs(networks.Ordinary, networks.Malicious, color.RGBA{G: 90, B: 200, A: 255})
	right.drawLabels("Malicious code (red: only here)")
	right.drawArcs(networks.Malicious, networks.Ordinary, color.RGBA{R: 210, G: 30, B: 30, A: 255})
	var drawing bytes.Buffer
	_, err = canvas.WriteTo(&drawing)
	return errors.Join(err, os.WriteFile(path, drawing.Bytes(), 0o600))
}

// A ring is a panel with the variables in a circle.
type ring struct {
	draw.Canvas
	variables []model.Variable
}

func (r ring) angle(variable int) float64 {
	return 2 * math.Pi * float64(variable) / float64(len(r.variables))
}

func step(from vg.Point, angle float64, distance vg.Length) vg.Point {
	return from.Add(vg.Point{X: distance * vg.Length(math.Cos(angle)), Y: distance * vg.Length(math.Sin(angle))})
}

func (r ring) drawLabels(title string) {
	style := text.Style{Color: color.Black, Font: font.From(plot.DefaultFont, 13), Handler: plot.DefaultTextHandler, XAlign: text.XCenter, YAlign: text.YCenter}
	r.FillText(style, vg.Point{X: r.Center().X, Y: r.Max.Y - 12}, title)
	style.Font.Size = 8
	for index, variable := range r.variables {
		style.Rotation, style.XAlign = r.angle(index), text.XLeft
		if math.Cos(style.Rotation) < 0 {
			style.Rotation, style.XAlign = style.Rotation+math.Pi, text.XRight
		}
		r.FillText(style, step(r.Center(), r.angle(index), ringRadius+5), vm.OpCode(variable.Opcode).String())
	}
}

func (r ring) drawArcs(network, other model.Network, own color.Color) {
	const headLength, headAngle = 8, 0.3
	for child, node := range network {
		for _, parent := range node.Parents {
			line := draw.LineStyle{Color: own, Width: 1}
			if slices.Contains(other[child].Parents, parent) || slices.Contains(other[parent].Parents, child) {
				line.Color = color.Gray{Y: 170}
			}
			from, to := step(r.Center(), r.angle(parent), ringRadius), step(r.Center(), r.angle(child), ringRadius)
			back := math.Atan2(float64(from.Y-to.Y), float64(from.X-to.X))
			r.StrokeLines(line, []vg.Point{from, to})
			r.FillPolygon(line.Color, []vg.Point{to, step(to, back+headAngle, headLength), step(to, back-headAngle, headLength)})
		}
	}
}
