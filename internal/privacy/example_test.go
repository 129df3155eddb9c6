package privacy_test

import (
	"fmt"

	"github.com/tacit/tacit/internal/privacy"
)

func ExampleScrubber() {
	scrubber := privacy.NewScrubber([]byte("a key kept outside the database"), nil)
	prompt := "Add a staging config. <private>The tenant is falcon-77.</private>"
	scrubber.Learn(prompt)

	fmt.Printf("%+v\n", scrubber.Scrub(prompt))
	fmt.Printf("%+v\n", scrubber.Scrub("Wrote falcon-77.env with DB_PASSWORD=osprey88"))
	// Output:
	// {Text:Add a staging config.  Rule:}
	// {Text:Wrote [private].env with DB_PASSWORD=[redacted] Rule:assignment}
}
