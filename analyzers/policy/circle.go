package policy

import (
	"cmp"
	"path/filepath"
	"slices"

	"solward/solc/project"
)

// A Circle stands for the files whose contracts are linked with each other. It depends on a file alone, and not on what
// was asked about, so that every kind of check gives a file the same findings.
type Circle struct {
	// Root is the folder of the project, whose own sources are in all of its circles.
	Root string
	// withOutside adds the files outside the project's source folders, and guest one that a search leaves out, such as a test.
	withOutside bool
	guest       string
}

// circles remembers what a selection has worked out about the projects of its files.
type circles struct {
	roots    map[string]string
	projects map[string]*Selection
	tasks    map[Circle][]Task
	members  map[Circle]map[string]bool
}

// Targets returns those of all the tasks.
func Targets(tasks []Task) (targets []*project.Target) {
	for _, task := range tasks {
		targets = append(targets, task.Job.Targets...)
	}
	return targets
}

func (s *Selection) rootOf(path string) string {
	if s.circles.roots == nil {
		s.circles = circles{map[string]string{}, map[string]*Selection{}, map[Circle][]Task{}, map[Circle]map[string]bool{}}
	}
	folder := filepath.Dir(path)
	if _, known := s.circles.roots[folder]; !known {
		roots := s.Roots
		if dir := s.settings.configOf(path).Dir; dir != "" {
			roots = append(slices.Clip(roots), dir)
		}
		s.circles.roots[folder] = s.Snapshot.ProjectRoot(path, roots)
	}
	return s.circles.roots[folder]
}

// whole returns the selection of all of a project's folder.
func (s *Selection) whole(root string) *Selection {
	if slices.Equal(s.Paths, []string{root}) {
		return s
	}
	if s.circles.projects[root] == nil {
		s.circles.projects[root] = Select(Scope{Snapshot: s.Snapshot, Roots: s.Roots, Paths: []string{root}}, s.settings.names)
	}
	return s.circles.projects[root]
}

// CircleOf returns the circle of a file.
func (s *Selection) CircleOf(path string, planner Planner) Circle {
	circle := Circle{Root: s.rootOf(path)}
	if s.Members(circle, planner); s.IsMember(circle, path) || !s.Snapshot.Exists(path) {
		return circle
	}
	leftOut := s.whole(circle.Root).leftOut
	at, isLeftOut := slices.BinarySearchFunc(leftOut, path, func(left project.Omission, path string) int { return cmp.Compare(left.Path, path) })
	if circle.withOutside = isLeftOut && leftOut[at].Reason == project.OutsideSources; !circle.withOutside {
		circle.guest = path
	}
	return circle
}

func (s *Selection) outside() (paths []string) {
	for _, left := range s.leftOut {
		if left.Reason == project.OutsideSources {
			paths = append(paths, left.Path)
		}
	}
	return paths
}

// Members plans the files of a circle. Those of a project inside its folder are none of them.
func (s *Selection) Members(circle Circle, planner Planner) []Task {
	if tasks, known := s.circles.tasks[circle]; known {
		return tasks
	}
	whole := s.whole(circle.Root)
	planned := slices.Clone(whole.PlanAll(planner))
	if circle.withOutside {
		planned = append(planned, s.group(whole.outside(), planner)...)
	} else if circle.guest != "" {
		planned = append(planned, s.group([]string{circle.guest}, planner)...)
	}
	members := map[string]bool{}
	for i, task := range planned {
		planned[i].Job = task.Job.Only(func(target *project.Target) bool {
			isNew := !members[target.Path] && s.rootOf(target.Path) == circle.Root
			members[target.Path] = members[target.Path] || isNew
			return isNew
		})
	}
	s.circles.tasks[circle], s.circles.members[circle] = planned, members
	return planned
}

// IsMember reports whether a file is one of the Members of a circle, which must have been planned.
func (s *Selection) IsMember(circle Circle, path string) bool { return s.circles.members[circle][path] }

// A Listing holds the sources that a project had.
type Listing struct {
	root  string
	files []string
}

// Listing returns the sources of a file's project.
func (s *Selection) Listing(path string) *Listing {
	root := s.rootOf(path)
	return &Listing{root, s.whole(root).discovered}
}

// IsOutdated reports whether the project has other sources now.
func (l *Listing) IsOutdated(now *project.Snapshot) bool {
	files, _ := now.Discover([]string{l.root})
	return !slices.Equal(files, l.files)
}
