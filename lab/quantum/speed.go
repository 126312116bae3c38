package quantum

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"solward/lab/metrics"
	"solward/lab/quantum/trainers"
	"solward/models/quantum"
)

//go:embed lightning.py
var lightningScript string

// A speedJob is the work that both simulators get.
type speedJob struct {
	Circuit       quantum.Circuit
	Angles        [][]float64
	WithGradients bool
}

// A timing holds seconds, and the results: all expectations, then all gradients.
type timing struct {
	Wall, CPU float64
	Numbers   []float64
}

// CompareSpeed times the QNN here and on PennyLane's lightning.qubit, in turns, and writes a table of the medians.
func CompareSpeed(ctx context.Context, python string, out io.Writer) (err error) {
	peer := exec.CommandContext(ctx, python, "-c", lightningScript)
	peer.Stderr = os.Stderr
	requests, inErr := peer.StdinPipe()
	answers, outErr := peer.StdoutPipe()
	if err := errors.Join(inErr, outErr, peer.Start()); err != nil {
		return fmt.Errorf("starting PennyLane: %w", err)
	}
	defer func() { err = errors.Join(err, requests.Close(), peer.Wait()) }()
	encoder, decoder := json.NewEncoder(requests), json.NewDecoder(answers)
	runPeer := func(job speedJob) (result timing, err error) {
		if err := errors.Join(encoder.Encode(job), decoder.Decode(&result)); err != nil {
			return result, fmt.Errorf("%s did not run the circuits; it needs `pip install pennylane`: %w", python, err)
		}
		return result, nil
	}
	table := newTable("Work", "solward, ms", "lightning.qubit, ms", "Ratio", "Ratio of CPU time", "Largest difference")
	for _, job := range []speedJob{newSpeedJob(10, 128, true), newSpeedJob(20, 1, false)} {
		row, err := race(job, runPeer)
		if err != nil {
			return err
		}
		table.add(row...)
	}
	_, err = io.WriteString(out, table.String())
	return err
}

func newSpeedJob(qubits, batch int, withGradients bool) speedJob {
	job := speedJob{WithGradients: withGradients}
	job.Circuit, _ = trainers.QNN(qubits).Circuit()
	random := rand.New(rand.NewPCG(1, 0))
	for range batch {
		job.Angles = append(job.Angles, uniformRow(job.Circuit.Rotations(), random))
	}
	return job
}

func (j speedJob) String() string {
	if j.WithGradients {
		return fmt.Sprintf("%d circuits of %d qubits, with gradients", len(j.Angles), j.Circuit.Qubits)
	}
	return fmt.Sprintf("%d circuit of %d qubits", len(j.Angles), j.Circuit.Qubits)
}

func race(job speedJob, runPeer func(speedJob) (timing, error)) ([]string, error) {
	const rounds = 9
	program, err := quantum.Compile(job.Circuit)
	if err != nil {
		return nil, err
	}
	var ourWall, ourCPU, peerWall, peerCPU []float64
	difference := 0.0
	for range rounds {
		theirs, peerErr := runPeer(job)
		ours, ourErr := job.run(program)
		if err := errors.Join(peerErr, ourErr); err != nil {
			return nil, err
		}
		ourWall, ourCPU = append(ourWall, ours.Wall), append(ourCPU, ours.CPU)
		peerWall, peerCPU = append(peerWall, theirs.Wall), append(peerCPU, theirs.CPU)
		difference = max(difference, floats.Distance(ours.Numbers, theirs.Numbers, math.Inf(1)))
	}
	return []string{
		job.String(), fmt.Sprintf("%.1f", 1000*median(ourWall)), fmt.Sprintf("%.0f", 1000*median(peerWall)),
		fmt.Sprintf("%.1f", median(peerWall)/median(ourWall)), fmt.Sprintf("%.1f", median(peerCPU)/median(ourCPU)),
		fmt.Sprintf("%.0e", difference),
	}, nil
}

// run returns the mean of many repeats, because the system counts CPU time in steps of 10 ms.
func (j speedJob) run(program *quantum.Program) (timing, error) {
	const repeats = 25
	values, gradients := make([]float64, len(j.Angles)), [][]float64{}
	for i := 0; j.WithGradients && i < len(j.Angles); i++ {
		gradients = append(gradients, make([]float64, len(j.Angles[i])))
	}
	cpuBefore, errBefore := metrics.CPUSeconds()
	start := time.Now()
	for range repeats {
		if j.WithGradients {
			program.Gradients(j.Angles, gradients, values)
		} else {
			values[0] = program.Expectation(j.Angles[0])
		}
	}
	wall := time.Since(start).Seconds()
	cpuAfter, errAfter := metrics.CPUSeconds()
	numbers := slices.Concat(values, slices.Concat(gradients...))
	return timing{wall / repeats, (cpuAfter - cpuBefore) / repeats, numbers}, errors.Join(errBefore, errAfter)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
