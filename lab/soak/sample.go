package soak

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"solward/lab/corpus"
)

// projectMarker makes its folder the top of a project.
const projectMarker = "package.json"

// A share is the part of the sample that one data set gives.
type share struct {
	name, collection, set string
	percent               int
	// The sources' size in bytes is above smallest, and no more than largest.
	smallest, largest int
	// batchSize contracts share one call and its warm compiler.
	batchSize int
}

const (
	small   = 6 << 10
	anySize = math.MaxInt
)

// mix holds published contracts of every compiler series. It leans to small ones, because solc's time is nearly all the cost.
var mix = []share{
	{"wild-unlabelled, to 6 KB", corpus.Vuln, "wild-unlabelled", 60, 0, small, 300},
	{"wild-unlabelled, larger", corpus.Vuln, "wild-unlabelled", 3, small, anySize, 75},
	{"cgt, to 6 KB", corpus.Vuln, "cgt", 10, 0, small, 300},
	{"tokens", corpus.Intent, "tokens", 21, 0, anySize, 100},
	{corpus.Unreported, corpus.Vuln, corpus.Unreported, 6, 0, anySize, 50},
}

// A batch is the records of one call. Each has a folder of its own below the batch's.
type batch struct {
	set, dir string
	records  []*corpus.Record
}

// drawBatches takes a fixed sample with one record to a family, so that no near-copy counts twice.
// It leaves out the families of the test sets, because its warnings are read to improve the rules.
func drawBatches(folders corpus.Folders, count int, dir string) ([]batch, error) {
	var batches []batch
	taken := map[string]bool{}
	for _, part := range mix {
		data, err := corpus.Open(folders, part.collection)
		if err != nil {
			return nil, err
		}
		usable := corpus.InSplits(data.Sets(part.set), corpus.Train, corpus.Validation)
		usable = corpus.Filter(usable, func(r *corpus.Record) bool {
			// In the old sets, most code without a pragma is older than any solc that solward supports.
			isAncient := part.collection == corpus.Vuln && r.Pragma == ""
			return !isAncient && r.Size > part.smallest && r.Size <= part.largest && !taken[r.Family]
		})
		distinct := corpus.OnePerFamily(corpus.Sample(usable, len(usable)))
		sample := corpus.ByCompiler(corpus.Sample(distinct, count*part.percent/100))
		if wanted := count * part.percent / 100; len(sample) < wanted {
			return nil, fmt.Errorf("%s has %d families, and not the %d that its share needs", part.name, len(sample), wanted)
		}
		for _, record := range sample {
			taken[record.Family] = true
		}
		for records := range slices.Chunk(sample, part.batchSize) {
			batches = append(batches, batch{part.name, filepath.Join(dir, fmt.Sprintf("%03d", len(batches))), records})
		}
	}
	return batches, nil
}

// folderOf names a record's folder. Its id may hold characters that a file system refuses.
func folderOf(record *corpus.Record) string {
	return fmt.Sprintf("%016x", corpus.Draw("folder", record.ID))
}

// write puts the records on disk, and returns their own sources, relative to the batch's folder.
func (b batch) write() (targets []string, err error) {
	for _, record := range b.records {
		program, err := record.Program()
		if err != nil {
			return nil, err
		}
		for _, target := range program.Targets {
			targets = append(targets, filepath.Join(folderOf(record), program.Name(target)))
		}
		files, err := record.Files()
		if err != nil {
			return nil, err
		}
		// A record of many files is a project of its own. The others share one, as loose files do.
		if len(files) > 1 {
			files[projectMarker] = "{}"
		}
		if err := corpus.WriteFiles(filepath.Join(b.dir, folderOf(record)), files); err != nil {
			return nil, err
		}
	}
	return targets, corpus.WriteFiles(b.dir, map[string]string{projectMarker: "{}"})
}
