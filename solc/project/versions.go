package project

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// lastPatch holds the last known release of each series, from 0.4.
var lastPatch = [...]uint64{4: 26, 5: 17, 6: 12, 7: 6, 8: 39}

// oldestBuild compiles all older 0.4 code too: 0.4.12 is not on npm, and earlier ones lack the compact AST.
var oldestBuild = semver.New(0, 4, 13, "", "")

// releases lists the known releases, newest first.
var releases = sync.OnceValue(func() []*semver.Version {
	var all []*semver.Version
	for minor := uint64(4); minor < uint64(len(lastPatch)); minor++ {
		for patch := range lastPatch[minor] + 1 {
			all = append(all, semver.New(0, minor, patch, "", ""))
		}
	}
	slices.Reverse(all)
	return all
})

// Newest returns the newest release that solward knows of. Later ones work when something names them.
func Newest() *semver.Version { return releases()[0] }

// ParseRelease reads a version such as "0.8.26" or "v0.8.26+commit.8a97fa7a".
func ParseRelease(text string) (*semver.Version, bool) {
	number, _, _ := strings.Cut(strings.TrimLeft(text, "v="), "+")
	version, err := semver.StrictNewVersion(number)
	// Other numbers in a config, such as zksolc's 1.x, are not solc's.
	return version, err == nil && version.Major() == 0 && version.Minor() >= 4 && version.Prerelease() == ""
}

var (
	versionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d+(\.\d+)?`) })
	fourthNumber  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+\.\d+\.\d+)\.\d+`) })
	comparison    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([<>=^~]+) ?`) })
)

// parseConstraint accepts the loose forms that solc does, such as ">=0.4 .22<0.6" and "^0.8.7.0".
func parseConstraint(text string) (*semver.Constraints, error) {
	text = strings.NewReplacer(" . ", ".", " .", ".", ". ", ".", `"`, "", "'", "").Replace(text)
	text = fourthNumber().ReplaceAllString(text, "$1")
	return semver.NewConstraint(strings.TrimSpace(comparison().ReplaceAllString(text, " $1")))
}

// chooseVersions returns the compilers to try for a set of pragmas, best first: the newest pinned
// one that fits; else, for each series from the newest, an installed build and the last release.
func chooseVersions(pragmas []string, pinned, installed []*semver.Version) ([]*semver.Version, error) {
	var constraints []*semver.Constraints
	for _, pragma := range pragmas {
		constraint, err := parseConstraint(pragma)
		if err != nil {
			return nil, fmt.Errorf("%q is not a valid version pragma", pragma)
		}
		constraints = append(constraints, constraint)
	}
	allowed := func(versions []*semver.Version) []*semver.Version {
		fitting := slices.DeleteFunc(slices.Clone(versions), func(version *semver.Version) bool {
			return slices.ContainsFunc(constraints, func(constraint *semver.Constraints) bool { return !constraint.Check(version) })
		})
		slices.SortFunc(fitting, func(a, b *semver.Version) int { return b.Compare(a) })
		return fitting
	}
	if fitting := allowed(pinned); len(fitting) > 0 {
		return []*semver.Version{BuildFor(fitting[0])}, nil
	}
	fitting := allowed(releases())
	if len(fitting) == 0 {
		fitting = allowed(slices.Concat(installed, unknownReleases(pragmas)))
	}
	if len(fitting) == 0 {
		return nil, fmt.Errorf("no solc from 0.4 on satisfies the version pragmas %s", strings.Join(pragmas, " and "))
	}
	return perSeries(fitting, allowed(installed)), nil
}

func perSeries(fitting, installed []*semver.Version) []*semver.Version {
	var chosen []*semver.Version
	for _, last := range slices.CompactFunc(fitting, sameSeries) {
		if at := slices.IndexFunc(installed, func(build *semver.Version) bool { return sameSeries(build, last) }); at >= 0 {
			chosen = append(chosen, BuildFor(installed[at]))
		}
		chosen = append(chosen, BuildFor(last))
	}
	return slices.CompactFunc(chosen, (*semver.Version).Equal)
}

// Since reports whether a version is 0.minor.patch or later.
func Since(version *semver.Version, minor, patch uint64) bool {
	return !version.LessThan(semver.New(0, minor, patch, "", ""))
}

func sameSeries(a, b *semver.Version) bool { return a.Major() == b.Major() && a.Minor() == b.Minor() }

// BuildFor returns the release that compiles code written for a version, which is itself from 0.4.13 on.
func BuildFor(version *semver.Version) *semver.Version {
	if version.LessThan(oldestBuild) {
		return oldestBuild
	}
	return version
}

// unknownReleases returns the versions that the pragmas name and that are newer than any known.
func unknownReleases(pragmas []string) []*semver.Version {
	var named []*semver.Version
	for _, number := range versionNumber().FindAllString(strings.Join(pragmas, " "), -1) {
		if version, err := semver.NewVersion(number); err == nil && version.GreaterThan(Newest()) {
			named = append(named, semver.New(version.Major(), version.Minor(), version.Patch(), "", ""))
		}
	}
	return named
}

// A fork is an EVM version, with the first solc that accepts its name.
type fork struct{ name, since string }

var forks = [...]fork{
	{"homestead", "0.4.21"}, {"tangerineWhistle", "0.4.21"}, {"spuriousDragon", "0.4.21"}, {"byzantium", "0.4.21"},
	{"constantinople", "0.4.21"}, {"petersburg", "0.5.5"}, {"istanbul", "0.5.14"}, {"berlin", "0.8.5"},
	{"london", "0.8.7"}, {"paris", "0.8.18"}, {"shanghai", "0.8.20"}, {"cancun", "0.8.24"},
	{"prague", "0.8.27"}, {"osaka", "0.8.29"},
}

func forkIndex(name string) int {
	return slices.IndexFunc(forks[:], func(known fork) bool { return strings.EqualFold(known.name, name) })
}

func newerEVM(a, b string) string {
	if forkIndex(b) > forkIndex(a) {
		return b
	}
	return a
}

// EVMVersion returns the evmVersion to give a compiler, or "" for its default.
// Like Foundry, it lowers the project's choice to the newest that the compiler knows.
func (j *Job) EVMVersion(compiler *semver.Version) string {
	wanted := forkIndex(j.evmVersion)
	if wanted < 0 && compiler.String() == "0.8.24" {
		// This release has transient storage, but does not yet enable it.
		return "cancun"
	}
	for _, known := range slices.Backward(forks[:wanted+1]) {
		if !compiler.LessThan(semver.MustParse(known.since)) {
			return known.name
		}
	}
	return ""
}
