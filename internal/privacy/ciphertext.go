package privacy

import "strings"

// ciphertextPrefixes open the values that tools encrypt so that they can be committed:
// SOPS and hiera-eyaml, Jasypt, Spring Cloud Config, Ansible Vault, dotenvx, ejson, Vault's transit engine and Jenkins.
const ciphertextPrefixes = "ENC[ ENC( {cipher} $ANSIBLE_VAULT; !vault encrypted: EJ[1: vault:v {AQAAAB"

func isCiphertext(text string) bool {
	for prefix := range strings.SplitSeq(ciphertextPrefixes, " ") {
		if text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// isSealed reports whether v is a value of a SealedSecret. Each starts with the length
// of an RSA block, of 512 or 256 bytes, which base64 spells as these letters.
func (s *scanner) isSealed(v value) bool {
	const least, leastWithoutKey = 64, 680
	if len(v.text) < least || !only(v.text, base64Std) || !listed("AgA AgB AgC AgD AQA AQB AQC AQD", v.text[:3]) {
		return false
	}
	if s.encryptedData == 0 {
		s.encryptedData = len(s.text) + 1
		if i := strings.Index(s.text, "encryptedData"); i >= 0 {
			s.encryptedData = i + 1
		}
	}
	return s.encryptedData < v.start || skip(s.upTo(v.start, leastWithoutKey), v.start, base64Std) == v.start+leastWithoutKey
}
