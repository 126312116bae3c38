package compiler

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"solward/solc/project"
)

// The causes for which a route gives no compiler. Each calls for other advice.
var (
	errUnwritable   = errors.New("the cache cannot be written")
	errNotPublished = errors.New("there is no such release")
	errUnreachable  = errors.New("the server cannot be reached")
	errRefused      = errors.New("the server refuses")
	errDamaged      = errors.New("the download is damaged")
	errCannotStart  = errors.New("a program cannot be started")
)

// A causedError reads as its detail, and is also its cause.
type causedError struct {
	error
	cause error
}

func (e causedError) Unwrap() []error { return []error{e.error, e.cause} }

func because(cause, detail error) error {
	if detail == nil {
		return nil
	}
	return causedError{detail, cause}
}

// unavailable says why each route failed, and what would help.
func (s *store) unavailable(version *semver.Version, failures []error) error {
	var details []string
	for _, failure := range failures {
		details = append(details, failure.Error())
	}
	advice := s.adviceOn(version, errors.Join(failures...))
	return fmt.Errorf("solc %s could not be had (%s); %s", version, strings.Join(slices.Compact(details), "; "), advice)
}

func (s *store) adviceOn(version *semver.Version, failures error) string {
	switch {
	case errors.Is(failures, errUnwritable):
		return fmt.Sprintf("make %s writable, or set SOLWARD_CACHE to a folder that is", s.options.Dir)
	case version.GreaterThan(project.Newest()) && errors.Is(failures, errNotPublished):
		return fmt.Sprintf("there is no such release, so correct the version in the pragma or the project's settings; the newest that solward knows is %s", project.Newest())
	case version.GreaterThan(project.Newest()):
		return fmt.Sprintf("check that this version exists, since the newest that solward knows is %s", project.Newest())
	case errors.Is(failures, errCannotStart) && !errors.Is(failures, errUnreachable), !hasNPM() && errors.Is(failures, errNotPublished):
		return "make sure that `node` and `npm` run in any folder, since their build of solc works on every machine"
	case errors.Is(failures, errDamaged):
		return "try again, and check any proxy or mirror in between"
	case errors.Is(failures, errRefused) || errors.Is(failures, errNotPublished) && !errors.Is(failures, errUnreachable):
		return "check the settings of npm's registry, and SOLWARD_SOLC_MIRROR"
	default:
		// Offline, npm answers from its cache, which may not know the version yet.
		return fmt.Sprintf("when online, run `solward solc install %s`", version)
	}
}
