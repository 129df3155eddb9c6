package fit

// vocabulary is every word that a model may weigh: the grammar of English and the
// everyday words of programming. It is a fixed list because the training turns come
// from two projects, and a model free to choose would learn their subject matter.
const vocabulary = `
a about above after again against all already also always an and another any anything are aren't as at
be because been before being below between both but by can can't cannot could did didn't do does doesn't don't down during
each either else enough even every everything few for from had has have here here's how i i'd i'll i'm i've if in instead into is isn't it it's its
just let let's like many may me might more most much must my no none not nothing now of off on once one only or other our out over own
per rather same should since so some something still such than that that's the their them then there there's these they this those though three through to too two
under unless until up us very via was wasn't we we'd we're well were what what's when where whether which while who why will with within without won't would
yes yet you you'd you're your

actual actually automatically better clean clear cleaner completely correct correctly current currently different directly exactly existing
explicit explicitly fine first full good great important last later likely longer minor missing new next old optional original possible
previous previously properly ready real remaining right safe second separate shared silently similar simple simpler single small specific
stale successfully unchanged unrelated unused valid worth wrong

add added adding adds applied apply avoid call called calls cause caused causes change changed changes check checked checking checks confirm confirmed
consider cover covered covers create created creates done drop dropped ensure ensures exist exists expected extracted fail failed failing fails
find fix fixed fixes found get gets handle handled handles happen happens implement implemented include includes keep keeps kept know leave
look looks made make makes match matches means move moved need needed needs pass passed passes passing prevents read reads recommend
remove removed renamed replaced require required requires resolved return returned returns run running runs see set sets show shows skip skipped
start stay stays suggest think try update updated use used uses using verified verifies verify want work working works write writes

answer approach behavior bug case cases comment comments coverage default design difference error errors example failure feature files function
helper impact implementation issue issues limitation line lines logic name note option options overview pattern plan point problem question reason
recommendation result results risk solution step steps suggestion summary test tests thing things verification way
`
