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

// Exists reports whether a version has been or may yet be released. Only the newest series still grows.
func Exists(version *semver.Version) bool {
	return version.Minor() >= Newest().Minor() || version.Patch() <= lastPatch[version.Minor()]
}

var versionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d+(\.\d+)?`) })

// A demand is what a file and its imports ask of the compiler's version.
type demand struct {
	// restrictions are Foundry's, in Cargo's syntax.
	pragmas, restrictions []string
	pinned                []*semver.Version
}

type constraint interface{ Check(*semver.Version) bool }

func (d demand) constraints() ([]constraint, error) {
	var all []constraint
	for _, text := range d.pragmas {
		parsed, ok := parsePragma(text)
		if !ok {
			return nil, fmt.Errorf("%q is not a valid version pragma", text)
		}
		all = append(all, parsed)
	}
	for _, text := range d.restrictions {
		parsed, err := semver.NewConstraint(text)
		if err != nil {
			return nil, fmt.Errorf("%q in Foundry's compilation_restrictions is not a range of versions", text)
		}
		all = append(all, parsed)
	}
	return all, nil
}

// A choice holds the compilers to try, best first.
type choice struct {
	versions []*semver.Version
	// pinned is true if the first is one that the project asks for.
	pinned bool
	err    error
}

// choose takes the pinned versions that fit, the newest first; then, for each series from the newest, an installed build and the last release.
func (d demand) choose(installed []*semver.Version) choice {
	constraints, err := d.constraints()
	if err != nil {
		return choice{err: err}
	}
	allowed := func(versions []*semver.Version) []*semver.Version {
		fitting := slices.DeleteFunc(slices.Clone(versions), func(version *semver.Version) bool {
			return slices.ContainsFunc(constraints, func(one constraint) bool { return !one.Check(version) })
		})
		slices.SortFunc(fitting, func(a, b *semver.Version) int { return b.Compare(a) })
		return fitting
	}
	pinned, fitting := allowed(d.pinned), allowed(releases())
	if len(fitting)+len(pinned) == 0 {
		fitting = allowed(slices.Concat(installed, unknownReleases(slices.Concat(d.pragmas, d.restrictions))))
	}
	switch {
	case len(pinned) > 0 && !Exists(pinned[0]):
		return choice{err: fmt.Errorf("the project asks for solc %s, which does not exist", pinned[0])}
	case len(fitting)+len(pinned) == 0:
		return choice{err: d.unmet()}
	}
	chosen := choice{pinned: len(pinned) > 0}
	for _, version := range slices.Concat(pinned, perSeries(fitting, allowed(installed))) {
		if build := BuildFor(version); !slices.ContainsFunc(chosen.versions, build.Equal) {
			chosen.versions = append(chosen.versions, build)
		}
	}
	return chosen
}

func (d demand) unmet() error {
	wanted := "the version pragmas " + strings.Join(d.pragmas, " and ")
	if len(d.restrictions) > 0 {
		wanted += ", and Foundry's restrictions " + strings.Join(d.restrictions, " and ")
	}
	return fmt.Errorf("no solc from 0.4 on satisfies %s", wanted)
}

func perSeries(fitting, installed []*semver.Version) []*semver.Version {
	var chosen []*semver.Version
	for _, last := range slices.CompactFunc(fitting, sameSeries) {
		if at := slices.IndexFunc(installed, func(build *semver.Version) bool { return sameSeries(build, last) }); at >= 0 {
			chosen = append(chosen, installed[at])
		}
		chosen = append(chosen, last)
	}
	return chosen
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
