package transactions

import (
	"bytes"
	"errors"
	"image/color"
	"io"
	"os"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"solward/lab/learn"
	"solward/lab/metrics"
	"solward/models/nn"
	model "solward/models/transactions"
)

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	return p
}

func drawCurves(path string, studies []study) error {
	p := newPlot("Unseen bots and contracts; dashed: without calldata", "false positive rate", "true positive rate")
	for index, s := range studies {
		for dashes, curve := range []metrics.Curve{s.with, s.without} {
			line, err := plotter.NewLine(thin(curve))
			if err != nil {
				return err
			}
			line.Color, line.Dashes, line.Width = plotutil.Color(index), plotutil.Dashes(dashes), 1.5
			if p.Add(line); dashes == 0 {
				p.Legend.Add(s.name, line)
			}
		}
	}
	return p.Save(14*vg.Centimeter, 12*vg.Centimeter, path)
}

// thin keeps the points of a curve that a reader can tell apart.
func thin(curve metrics.Curve) plotter.XYs {
	points := plotter.XYs{{}}
	for index, x := range curve.FalsePositiveRates {
		if y, last := curve.TruePositiveRates[index], points[len(points)-1]; x+y-last.X-last.Y > 0.02 {
			points = append(points, plotter.XY{X: x, Y: y})
		}
	}
	return append(points, plotter.XY{X: 1, Y: 1})
}

// drawImportance shows each feature's share of the gain, with and without the calldata, side by side.
func (l *Lab) drawImportance(path string, shipped *model.Model) error {
	const barWidth = 3
	plots := []*plot.Plot{newPlot("With calldata", "share of the gain", ""), newPlot("Without calldata", "share of the gain", "")}
	for index, k := range kinds {
		without, err := fitDetector(l.training(k), false)
		if err != nil {
			return err
		}
		for side, detector := range []*model.Detector{shipped.Detectors[index], without} {
			bars, err := plotter.NewBarChart(plotter.Values(learn.Importance(detector.Trees)), barWidth)
			if err != nil {
				return err
			}
			bars.Horizontal, bars.Color, bars.LineStyle.Width, bars.Offset = true, plotutil.Color(index), 0, vg.Length(barWidth*index-4)
			if plots[side].Add(bars); side == 1 {
				plots[side].Legend.Add(k.name, bars)
			}
		}
	}
	var names []string
	for feature := range model.Features {
		names = append(names, feature.String())
	}
	canvas := vgsvg.New(28*vg.Centimeter, 16*vg.Centimeter)
	page := draw.New(canvas)
	page.FillPolygon(plots[0].BackgroundColor, []vg.Point{page.Min, {X: page.Max.X}, page.Max, {Y: page.Max.Y}})
	for side, p := range plots {
		p.NominalY(names...)
		p.Legend.Top = true
		p.Draw(draw.Tiles{Rows: 1, Cols: 2}.At(page, side, 0))
	}
	return writeFile(path, canvas)
}

func writeFile(path string, content io.WriterTo) error {
	var buffer bytes.Buffer
	_, err := content.WriteTo(&buffer)
	return errors.Join(err, os.WriteFile(path, buffer.Bytes(), 0o600))
}

// drawCodes projects the auto-encoder's codes onto the two principal components of the ordinary ones.
func (l *Lab) drawCodes(path string, autoencoder *model.Autoencoder) error {
	const ordinary, ofEachKind = 2000, 250
	codes := func(examples []*example, count int) [][]float64 {
		return mapped(examples[:min(count, len(examples))], func(e *example) (code []float64) {
			tape := nn.Infer()
			defer tape.Release()
			encoded, _ := autoencoder.Run(tape, []model.Row{e.row.Without(model.TipShare, model.TipShare)})
			for _, value := range encoded.Data {
				code = append(code, float64(value))
			}
			return code
		})
	}
	names, groups := []string{"ordinary"}, [][][]float64{codes(l.mainnet(), ordinary)}
	for _, k := range allKinds() {
		names, groups = append(names, k.name), append(groups, codes(capped(l.class(true, k.set)), ofEachKind))
	}
	var columns [model.CodeSize]int
	for column := range columns {
		columns[column] = column
	}
	components, err := learn.FitPCA(learn.Data{Rows: groups[0], Labels: make([]bool, len(groups[0]))}, columns[:], 2)
	if err != nil {
		return err
	}
	p := newPlot("The auto-encoder's codes", "first principal component", "second principal component")
	colors := slices.Concat([]color.Color{color.Gray{Y: 190}}, plotutil.DarkColors)
	for index, group := range groups {
		var points plotter.XYs
		for _, code := range group {
			projected := components.Project(nil, code)
			points = append(points, plotter.XY{X: projected[0], Y: projected[1]})
		}
		scatter, err := plotter.NewScatter(points)
		if err != nil {
			return err
		}
		scatter.GlyphStyle = draw.GlyphStyle{Color: colors[index], Radius: 1.5, Shape: draw.CircleGlyph{}}
		p.Add(scatter)
		p.Legend.Add(names[index], scatter)
	}
	// A few outliers would squeeze the rest into a corner.
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -3, 3, -4, 3
	return p.Save(16*vg.Centimeter, 12*vg.Centimeter, path)
}
