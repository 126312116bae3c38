package project

// A target's weight estimates solc's time for it, in units of about two microseconds. These are the weights of a token.
const (
	// generatedWeight is for the bodies of the target and of the contracts that it imports, which mostly become code.
	generatedWeight = 12
	// libraryWeight is for the bodies of imported libraries, of which few are called.
	libraryWeight = 1
	// treeWeight is for all of the target itself, which is checked and printed as a tree.
	treeWeight = 8
)

const (
	// smallestBatch is where a further worker begins to save more time than it costs to warm up.
	smallestBatch = 60_000
	// largestBatch bounds a worker's memory.
	largestBatch = 1_200_000
)

// Split cuts the job into batches of like weight for the given number of workers. Neighbouring
// files stay together, because they share most of their imports.
func (j *Job) Split(workers int) []*Job {
	weights, total := j.weights()
	workers = max(workers, 1)
	rounds := (total-1)/(workers*largestBatch) + 1
	count := max(1, min(workers*rounds, total/smallestBatch))
	var batches []*Job
	first, sum := 0, 0
	for i, weight := range weights {
		// The next target goes to the batch in which its middle lies.
		if sum += weight; i == len(weights)-1 || len(batches) < count-1 && (sum+weights[i+1]/2)*count >= total*(len(batches)+1) {
			batches, first = append(batches, j.with(j.Targets[first:i+1])), i+1
		}
	}
	return batches
}

func (j *Job) weights() (weights []int, total int) {
	asImport := map[*File]int{}
	for _, file := range j.Files() {
		asImport[file] = file.bodiesWeight(libraryWeight)
	}
	for _, target := range j.Targets {
		weight := 0
		for _, file := range target.Closure {
			if file == target.File {
				weight += file.bodiesWeight(generatedWeight) + treeWeight*len(file.Outline().Tokens)
			} else {
				weight += asImport[file]
			}
		}
		weights, total = append(weights, weight), total+weight
	}
	return weights, total
}

func (f *File) bodiesWeight(outsideContracts int) (weight int) {
	for contract, function := range f.Outline().AllFunctions() {
		each := outsideContracts
		if contract != nil && contract.Kind == "contract" {
			each = generatedWeight
		}
		weight += each * len(f.Outline().TokensIn(function.Body))
	}
	return weight
}
