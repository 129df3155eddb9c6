package web

import (
	"slices"
	"time"

	"github.com/tacit/tacit/internal/memory"
)

// The plot's height in pixels. Its width is in percent, so the chart fits any screen and its labels keep their size.
const plotHeight = 160

// A chart is stacked bars of what was kept, ready to be drawn.
type chart struct {
	Unit     string // what one column covers
	From, To string // its first and last day
	Total    int
	Series   []series
	Columns  []column
	Ticks    []tick
}

type series struct {
	Type  memory.Type
	Total int
}

type column struct {
	From, To    string // its first and last day
	Label       string
	Tick, Minor bool // it is labelled on the axis; but not on a narrow screen
	Total       int
	Left, Width float64
	BarLeft     float64
	BarWidth    float64
	Middle      float64
	Blocks      []block // one for each series
}

type block struct {
	Type        memory.Type
	Count       int
	Top, Height float64
}

type tick struct {
	Value int
	Y     float64
}

// A calendar cuts time into a readable number of whole days, weeks, months or years.
type calendar struct {
	unit, layout string
	edges        []time.Time
}

func newCalendar(since, now time.Time) calendar {
	year, month, day := since.In(now.Location()).Date()
	start := time.Date(year, month, day, 0, 0, 0, 0, now.Location())
	c, years, months, days := calendar{unit: "day", layout: "2 Jan"}, 0, 0, 1
	switch age := now.Sub(start).Hours() / 24; {
	case age > 4*366:
		const mostYears = 40
		c.unit, c.layout, years, days = "year", "2006", 1, 0
		start = time.Date(max(year, now.Year()-mostYears), time.January, 1, 0, 0, 0, 0, now.Location())
	case age > 280:
		c.unit, c.layout, months, days = "month", "Jan 2006", 1, 0
		start = start.AddDate(0, 0, 1-day)
	case age > 45:
		c.unit, days = "week", 7
		start = start.AddDate(0, 0, -(int(start.Weekday())+6)%7)
	}
	for n := 0; n < 2 || !c.edges[n-1].After(now); n++ {
		c.edges = append(c.edges, start.AddDate(n*years, n*months, n*days))
	}
	return c
}

func newChart(cal calendar, counts map[memory.Type][]int) chart {
	c := chart{Unit: cal.unit, Columns: make([]column, len(cal.edges)-1)}
	tallest := 0
	for _, kind := range memory.Types() {
		s := series{Type: kind}
		for i, n := range counts[kind] {
			s.Total += n
			c.Columns[i].Total += n
			tallest = max(tallest, c.Columns[i].Total)
		}
		if s.Total > 0 {
			c.Series, c.Total = append(c.Series, s), c.Total+s.Total
		}
	}
	step := tickStep(tallest)
	top := max((tallest+step-1)/step, 1) * step
	scale := float64(plotHeight) / float64(top)
	for value := 0; value <= top; value += step {
		c.Ticks = append(c.Ticks, tick{value, plotHeight - float64(value)*scale})
	}
	width, every := 100/float64(len(c.Columns)), (len(c.Columns)+6)/7
	for i := range c.Columns {
		col := &c.Columns[i]
		col.From, col.To = cal.edges[i].Format(time.DateOnly), cal.edges[i+1].AddDate(0, 0, -1).Format(time.DateOnly)
		fromEnd := len(c.Columns) - 1 - i - every/2
		col.Label, col.Tick, col.Minor = cal.edges[i].Format(cal.layout), fromEnd >= 0 && fromEnd%every == 0, fromEnd/every%2 == 1
		col.Left, col.Width, col.Middle = float64(i)*width, width, (float64(i)+0.5)*width
		col.BarWidth = 0.66 * width
		col.BarLeft = col.Middle - col.BarWidth/2
		y := float64(plotHeight)
		for _, s := range c.Series {
			n := counts[s.Type][i]
			height := float64(n) * scale
			y -= height
			col.Blocks = append(col.Blocks, block{s.Type, n, y, height - min(1, height/4)}) // a hairline parts the blocks
		}
	}
	c.From, c.To = c.Columns[0].From, c.Columns[len(c.Columns)-1].To
	return c
}

// tickStep is the roundest step that reaches tallest in at most four.
func tickStep(tallest int) int {
	for power := 1; ; power *= 10 {
		steps := []int{power, 2 * power, 5 * power}
		if i := slices.IndexFunc(steps, func(step int) bool { return 4*step >= tallest }); i >= 0 {
			return steps[i]
		}
	}
}
