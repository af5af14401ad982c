// Package npc asks a registry whether a claim, credential, product or agent is
// real, and checks the signed answer. It speaks NPC Verification API v1, which NPC
// Labs designed. It is an independent implementation, not their product.
//
// Make a [Client], and pass it a [Question]. An error means that nothing was
// learned: data whose signature fails is never returned. An [Answer] is what the
// registry said, and only the [Standing] [InForce] is a yes.
//
// # Trust
//
// A registry publishes its own keys, so a signature means little until the key is
// known to be the registry's. Give the keys in [Config.TrustedKeys], or let the
// client pin the first one that it sees in a [PinStore]. A new key is accepted only
// if the trusted one endorsed it.
//
// # Binding
//
// A v1 signature covers the body alone, so an old answer can be replayed. An assay
// registry adds an RFC 9421 signature over the question, a nonce and the time.
// [Answer.Bound] says whether it was there. Once a registry is known to send it,
// answers without it are refused.
//
// # Checking again later
//
// [Answer.Evidence] holds the signed bytes. [Evidence.Check] checks them offline.
package npc
