package model

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"regpath/solver"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// The oracles here state each method in the kernel's feature space, as A·w = ρ·B·w, and share nothing with the spectrum.

// sampleColumns returns columns a to d, which depend on each other, and a class k of three unequal sizes, also as a table.
func sampleColumns(rows int) (columns [][]float64, table string) {
	random := rand.New(rand.NewPCG(5, 6))
	columns, table = make([][]float64, 5), "a,b,c,d,k\n"
	for range rows {
		a, b := random.NormFloat64(), 2*random.Float64()
		row := []float64{a, b, a*a + 0.5*random.NormFloat64(), math.Sin(3*b) + 0.3*random.NormFloat64(), math.Min(math.Floor(math.Abs(a+b/2+0.3*random.NormFloat64())), 2)}
		for j, v := range row {
			columns[j] = append(columns[j], v)
		}
		table += fmt.Sprintf("%v,%v,%v,%v,k%v\n", row[0], row[1], row[2], row[3], row[4])
	}
	return columns, table
}

func findIn(t *testing.T, table, flags string) (*Components, error) {
	t.Helper()
	return FindComponents(t.Context(), World{Stdin: strings.NewReader(table)}, settings(t, "- "+flags), solver.Wanted{Values: math.MaxInt, Coordinates: 4}, nil)
}

func mustFind(t *testing.T, table, flags string) *Components {
	t.Helper()
	found, err := findIn(t, table, flags)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// gaussianFeatures returns F, a row to a point, with FFᵀ the Gaussian kernel matrix, and then centres it on the first so many rows.
func gaussianFeatures(width float64, fitted int, columns ...[]float64) *mat.Dense {
	n := len(columns[0])
	k := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i + 1 {
			squares := 0.0
			for _, c := range columns {
				squares += (c[i] - c[j]) * (c[i] - c[j])
			}
			k.SetSym(i, j, math.Exp(-squares/width/width))
		}
	}
	var eigen mat.EigenSym
	var f mat.Dense
	eigen.Factorize(k, true)
	eigen.VectorsTo(&f)
	for j, value := range eigen.Values(nil) {
		column := mat.Col(nil, j, &f)
		floats.AddConst(-stat.Mean(column[:fitted], nil), column)
		floats.Scale(math.Sqrt(max(value, 0)), column)
		f.SetCol(j, column)
	}
	return &f
}

// covariances returns the covariance of several sets of features side by side, and its diagonal blocks alone. Both have γ added to the diagonal.
func covariances(gamma float64, fitted int, sets ...*mat.Dense) (whole, blocks *mat.Dense) {
	n := sets[0].RawMatrix().Cols
	whole, blocks = mat.NewDense(n*len(sets), n*len(sets), nil), mat.NewDense(n*len(sets), n*len(sets), nil)
	for i, left := range sets {
		for j, right := range sets {
			var block mat.Dense
			block.Mul(left.Slice(0, fitted, 0, n).T(), right.Slice(0, fitted, 0, n))
			for cell, v := range block.RawMatrix().Data {
				row, column := i*n+cell/n, j*n+cell%n
				if v /= float64(fitted); row == column {
					v += gamma
				}
				if whole.Set(row, column, v); i == j {
					blocks.Set(row, column, v)
				}
			}
		}
	}
	return whole, blocks
}

// generalizedEigen solves A·w = ρ·B·w by the unsymmetric algorithm, and returns ρ, falling, with each w.
func generalizedEigen(t *testing.T, a, b mat.Matrix) (values []float64, vectors [][]float64) {
	t.Helper()
	var quotient mat.Dense
	var eigen mat.Eigen
	var w mat.CDense
	if err := quotient.Solve(b, a); err != nil || !eigen.Factorize(&quotient, mat.EigenRight) {
		t.Fatal("the oracle failed", err)
	}
	eigen.VectorsTo(&w)
	all := eigen.Values(nil)
	order := make([]int, len(all))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(real(all[j]), real(all[i])) })
	for _, j := range order {
		vector := make([]float64, len(all))
		for i := range vector {
			vector[i] = real(w.At(i, j))
		}
		values, vectors = append(values, real(all[j])), append(vectors, vector)
	}
	return values, vectors
}

func alongFeatures(f *mat.Dense, w []float64) []float64 {
	var values mat.VecDense
	values.MulVec(f, mat.NewVecDense(len(w), w))
	return values.RawVector().Data
}

func wantComponent(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-7) {
		t.Errorf("%s is %.10g, want %.10g", what, got, want)
	}
}

func alikeness(a, b []float64) float64 { return math.Abs(stat.Correlation(a, b, nil)) }

func TestPCASolvesItsEigenproblem(t *testing.T) {
	const rows = 50
	c, table := sampleColumns(rows)
	f := gaussianFeatures(1.2, rows, c[:4]...)
	covariance, _ := covariances(0, rows, f)
	values, vectors := generalizedEigen(t, covariance, mat.NewDiagDense(rows, slices.Repeat([]float64{1}, rows)))
	for _, inputs := range []string{"-x a,b,c,d", ""} {
		found := mustFind(t, table, "--method pca --scale none --width 1.2 "+inputs)
		for k, coordinates := range found.Coordinates {
			wantComponent(t, "an eigenvalue", found.Values[k], values[k])
			wantComponent(t, "a component's variance", stat.PopVariance(coordinates, nil), values[k])
			wantComponent(t, "its correlation with the oracle's", alikeness(coordinates, alongFeatures(f, vectors[k])), 1)
		}
	}
}

func TestLDASolvesItsGeneralizedEigenproblem(t *testing.T) {
	const rows = 60
	c, table := sampleColumns(rows)
	f := gaussianFeatures(0.9, rows, c[:2]...)
	between := mat.NewDense(rows, rows, nil)
	for class := range 3 {
		mean, members := mat.NewVecDense(rows, nil), 0.0
		for i, k := range c[4] {
			if int(k) == class {
				mean.AddVec(mean, f.RowView(i))
				members++
			}
		}
		between.RankOne(between, 1/members/rows, mean, mean)
	}
	for _, gamma := range []float64{1e-4, 0.3} {
		total, _ := covariances(gamma, rows, f)
		values, vectors := generalizedEigen(t, between, total)
		found := mustFind(t, table, fmt.Sprint("--method lda -x a,b -y k --scale none --width 0.9 --gamma ", gamma))
		if len(found.Values) != 2 {
			t.Fatalf("three classes have the discriminants %g", found.Values)
		}
		for k, value := range found.Values {
			wantComponent(t, "a value", value, math.Sqrt(values[k]))
			wantComponent(t, "a coordinate's correlation with the oracle's", alikeness(found.Coordinates[k], alongFeatures(f, vectors[k])), 1)
			// The class means of SYθ are ρ²θ, and Yθ has mean square 1.
			var sums, members [3]float64
			for i, class := range c[4] {
				sums[int(class)] += found.Coordinates[k][i]
				members[int(class)]++
			}
			squares := (sums[0]*sums[0]/members[0] + sums[1]*sums[1]/members[1] + sums[2]*sums[2]/members[2]) / rows
			wantComponent(t, "the spread of the class means", math.Sqrt(squares), values[k])
		}
	}
}

func TestCCASolvesItsGeneralizedEigenproblem(t *testing.T) {
	const rows, fitted = 55, 40
	c, table := sampleColumns(rows)
	f, g := gaussianFeatures(1.1, fitted, c[:2]...), gaussianFeatures(1.1, fitted, c[2:4]...)
	for _, gamma := range []float64{1e-3, 0.1} {
		whole, blocks := covariances(gamma, fitted, f, g)
		values, vectors := generalizedEigen(t, whole, blocks) // 1 ± ρ
		found := mustFind(t, table, fmt.Sprint("--method cca --with c --with d --holdout last:15 --scale none --width 1.1 --gamma ", gamma))
		for k := range 4 {
			left, right := alongFeatures(f, vectors[k][:rows]), alongFeatures(g, vectors[k][rows:])
			wantComponent(t, "a value", found.Values[k], values[k]-1)
			wantComponent(t, "the first side's correlation with the oracle's", alikeness(found.Coordinates[k], left[:fitted]), 1)
			wantComponent(t, "the sides' correlation", stat.Correlation(found.Coordinates[k], found.With[k], nil), stat.Correlation(left[:fitted], right[:fitted], nil))
			wantComponent(t, "the correlation held out", found.HeldOut[k], stat.Correlation(left[fitted:], right[fitted:], nil))
		}
	}
	found := mustFind(t, table, "--method cca -x a,b --with c,d --kernel laplace --width 1 --gamma 0")
	wantComponent(t, "the last value at full rank and γ = 0", found.Values[rows-2], 1)
	if !found.Notes[0].Warning {
		t.Errorf("the notes %v do not warn of that", found.Notes)
	}
}

// mixture returns a table of random mixes of independent sources, and those sources.
func mixture(seed uint64, signals, rows int) (table string, sources [][]float64) {
	random := rand.New(rand.NewPCG(seed, 7))
	laws := []func() float64{
		func() float64 { return 3 * random.Float64() }, func() float64 { return random.ExpFloat64() - random.ExpFloat64() },
		random.ExpFloat64, func() float64 { return 2*float64(random.IntN(2)) + 0.2*random.NormFloat64() },
	}
	weights := make([]float64, signals*signals)
	for i := range weights {
		weights[i] = random.NormFloat64()
	}
	table, sources = "a,b,c,d"[:2*signals-1], make([][]float64, signals)
	for range rows {
		row := make([]float64, signals)
		for k := range sources {
			sources[k] = append(sources[k], laws[k]())
			floats.AddScaled(row, sources[k][len(sources[k])-1], weights[k*signals:][:signals])
		}
		table += "\n" + strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ",")
	}
	return table, sources
}

func TestICAMinimizesTheContrastOfItsGeneralizedEigenproblem(t *testing.T) {
	const rows = 50
	for signals := 2; signals <= 3; signals++ {
		table, _ := mixture(1, signals, rows)
		found := mustFind(t, table, "--method ica --width 1.4 --gamma 0.02")
		contrast := func(angle float64) (sum float64) {
			turned, sets := slices.Clone(found.Coordinates), []*mat.Dense(nil)
			for k, sign := range []float64{1, -1} {
				turned[k] = floats.ScaleTo(make([]float64, rows), math.Cos(angle), found.Coordinates[k])
				floats.AddScaled(turned[k], sign*math.Sin(angle), found.Coordinates[1-k])
			}
			for _, signal := range turned {
				sets = append(sets, gaussianFeatures(1.4, rows, signal))
			}
			whole, blocks := covariances(0.02, rows, sets...)
			values, _ := generalizedEigen(t, whole, blocks)
			for _, value := range values {
				sum -= math.Log(value) / 2
			}
			return sum
		}
		wantComponent(t, "the contrast", found.Values[0], contrast(0))
		wantComponent(t, "the sources' correlation", alikeness(found.Coordinates[0], found.Coordinates[1]), 0)
		for _, angle := range []float64{-0.01, 0.01, 0.7} {
			if contrast(angle) <= found.Values[0] {
				t.Errorf("turning %d signals by %g lowers the contrast", signals, angle)
			}
		}
	}
}

func TestICAFindsTheSources(t *testing.T) {
	for _, signals := range []int{2, 4} {
		table, sources := mixture(1, signals, 400) // of four, a search from the whitened columns ends in a false minimum
		found := mustFind(t, table, "--method ica")
		for k, source := range sources {
			if !slices.ContainsFunc(found.Coordinates, func(c []float64) bool { return alikeness(c, source) > 0.98 }) {
				t.Errorf("source %d of %d was not found", k+1, signals)
			}
		}
		if notes := fmt.Sprint(found.Notes); strings.Contains(notes, "true") {
			t.Errorf("it warns: %s", notes)
		}
	}
}

func TestComponentsSayWhatIsDoubtful(t *testing.T) {
	_, table := sampleColumns(40)
	random, gaussian := rand.New(rand.NewPCG(1, 2)), "a,b\n"
	for range 300 {
		a := random.NormFloat64()
		gaussian += fmt.Sprintf("%v,%v\n", a, a+random.NormFloat64())
	}
	for _, c := range [][3]string{
		{gaussian, "--method ica", "may be Gaussian"},
		{table, "--method ica -x a,b --gamma 0", "raise gamma"},
		{table, "--method lda -y k --width 0.3 --gamma 0", "could separate even random classes"},
		{table, "--method cca --with c --rank 5", "capped at 5"},
		{table, "--rank 5", "capped at 5"},
		{table + "1,1,,1,k0\n", "--method cca -x a --with c", "dropped 1 of 41"},
	} {
		if notes := fmt.Sprint(mustFind(t, c[0], c[1]).Notes); !strings.Contains(notes, c[2]) {
			t.Errorf("%s: the notes %s lack %q", c[1], notes, c[2])
		}
	}
}

func TestComponentsRefuseBadInputByName(t *testing.T) {
	table := "a,twice,c,k,one,two\n"
	for i := range 20 {
		table += fmt.Sprintf("%d.5,%d,%v,k%d,1,t%d\n", i*i%17, 2*(i*i%17), math.Sin(float64(i)), min(i, 1), i%2)
	}
	for flags, words := range map[string]string{
		"--method lda -y k": `class "k0"`, "--method lda -y c": "needs classes", "--method lda -y two --loss hinge": "--loss",
		"--method cca -x a --with a": "both sides", "--method cca --with nope": `--with: no column "nope"`, "--method cca -x a --with one": `"one" is constant`,
		"--method cca -x a,twice,c,k,one,two": "--with must name", "--method cca --with a,twice,c": "-x names",
		"--method cca -x a --with c --filter tsvd --gamma 9": "keeps no mode", "--method cca --kernel precomputed": "needs columns",
		"--method ica -x a": "2 to 4 columns", "--method ica -x a,two": `"two" is text`, "--method ica -x a,twice": "linear mix",
		"--method ica -x a,c --omit 6-20": "at least 10 rows", "--method ica -x a,c --kernel linear": "not linear", "--method ica --filter nu": "--filter",
		"--with c": "--method cca", "--df 3": "no response", "--auto": "no response", "-x a --width 1e30": "constant on these rows",
		"-x a -y nope": "nope", "-x a --group 7": `no column "7"`, "-x 7": `no column "7"`,
	} {
		_, err := findIn(t, table, flags)
		wantError(t, err, words)
	}
}

func TestComponentsMoveWithGammaAndDecomposeOnce(t *testing.T) {
	for line, read := range map[string]func(*State) []float64{
		"spirals(rows=60)": func(s *State) []float64 {
			if plane, _ := s.Discriminants(); plane != nil {
				return plane.Values
			}
			return nil
		},
		"linked(rows=60)": func(s *State) []float64 {
			if c, _ := s.Canonical(""); c != nil {
				return slices.Concat(c.Values, c.HeldOut)
			}
			return nil
		},
		"signals(rows=150)": func(s *State) []float64 {
			if u, _ := s.Unmixed(); u != nil {
				return u.After[0]
			}
			return nil
		},
	} {
		e := watch(start(t, line+" --width 1.4 --gamma 0.01"), func(s *State) { read(s) })
		wait(t, e)
		before := read(e.State())
		e.Set(e.StepGamma(false, true))
		if read(e.State()) == nil {
			t.Errorf("%s: the picture went away", line)
		}
		if tasks := wait(t, e); len(tasks) > 0 || before == nil || slices.Equal(before, read(e.State())) {
			t.Errorf("%s: another γ took %v, or changed nothing", line, tasks)
		}
	}
}

func TestThePagesAgreeWithTheCommand(t *testing.T) {
	const line = "linked(rows=100) --width 1 --gamma 0.003 --holdout 0.25 --method cca"
	e := watch(start(t, line), func(s *State) { _, _ = s.Canonical("") })
	wait(t, e)
	page, _ := e.State().Canonical("")
	found, err := FindComponents(t.Context(), World{}, settings(t, line), solver.Wanted{Values: 1, Coordinates: 1}, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantComponent(t, "the page's value", page.Values[0], found.Values[0])
	wantComponent(t, "its correlation held out", page.HeldOut[0], found.HeldOut[0])
	wantComponent(t, "its correlation fitted", page.Fitted[0], alikeness(found.Coordinates[0], found.With[0]))
	if path := page.Paths[0]; !(path.Fitted.Y[0] > 0.999 && path.HeldOut.Y[0] < 0.6 && slices.Max(path.HeldOut.Y) > 0.7) {
		t.Errorf("the path does not show the overfitting: %v", path)
	}

	// The page searches at one γ, and reads any other off its scans.
	const other = "signals --width 1.4 --gamma 0.3 --method ica"
	e = watch(start(t, other), func(s *State) { _, _ = s.Unmixed() })
	wait(t, e)
	u, _ := e.State().Unmixed()
	if found, err = FindComponents(t.Context(), World{}, settings(t, other), solver.Wanted{Values: 1, Coordinates: 1}, nil); err != nil || alikeness(u.After[0], found.Coordinates[0]) < 0.9999 {
		t.Errorf("the page and the command unmix differently (%v)", err)
	}
}
