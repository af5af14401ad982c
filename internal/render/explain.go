package render

import (
	"sync"

	"github.com/assay/assay/verify"
)

// An explanation says what a finding's code means whatever the file, and what to do about it.
// It names no command, flag or variable, so it suits a reader who has no terminal.
type explanation struct{ meaning, advice string }

// explain falls back on the code's own title, so that a code without an entry is still shown.
func explain(code verify.Code) explanation {
	if found, ok := explanations()[code]; ok {
		return found
	}
	return explanation{sentence(code.Title()) + ".", "See the page of findings in assay's manual."}
}

const (
	askForTheOriginal  = "Ask the sender for the original, as an attachment or a download."
	askForACorrection  = "Ask its author to correct it and send it again."
	askForExactFigures = "Ask the author to subtract any large constant from the observations, " +
		"or to change their unit, and to make the Record again."
	goByTheSeal = "Go by the sealed terms, not by what the top of the file shows."
)

var explanations = sync.OnceValue(func() map[verify.Code]explanation {
	return map[verify.Code]explanation{
		verify.CodeUnrecognizedFormat: {
			"This file has no seal of its own, and there is no signature or hash to check it against.",
			"If it is the right file, ask its author for a signature or a hash, and check again with that.",
		},
		verify.CodeCannotRead: {
			"The file, or something that its check needs, could not be read.",
			"Check that it exists and that you may read it. Then try again.",
		},
		verify.CodeNothingFound: {
			"The folder holds no Record, KNOBE or saved answer.",
			"Check that it is the right folder.",
		},
		verify.CodeInternalError: {
			"assay met a fault of its own. That says nothing about the file.",
			"Report this to assay's maintainers, with the file if you may share it.",
		},
		verify.CodeInvalidPolicy: {
			"What was asked for cannot be applied, so the file was not checked.",
			"Correct what you gave, such as the expected hash, and try again.",
		},
		verify.CodeLimitExceeded: {
			"The file is larger, or more deeply nested, than its format allows.",
			"Ask its author for a smaller file.",
		},
		verify.CodeTransportDamage: {
			"A mail program or an editor re-saved the file. Undoing that gives exactly what was sealed or signed.",
			"Use the repaired copy, or ask for the file again as an attachment.",
		},
		verify.CodeDamageUnproven: {
			"The file was re-saved on its way, but undoing that does not make it sound.",
			askForTheOriginal,
		},
		verify.CodeUnexpectedHash: {
			"The file does not have the hash that you were told to expect.",
			"Get the version that you were told of, or confirm the new hash with its author.",
		},
		verify.CodeUnreadable: {
			"The file has no seal that can be read.",
			askForTheOriginal,
		},
		verify.CodeSealBroken: {
			"The terms inside the seal were changed after sealing.",
			"Rely on none of its terms. Ask its author for the original.",
		},
		verify.CodeBodyModified: {
			"The text was changed after sealing. A seal cannot show which part.",
			"Do not rely on this text. Ask its author for the original.",
		},
		verify.CodeMultipleBlocks: {
			"The file has several seals, so its text cannot be checked against one.",
			askForTheOriginal,
		},
		verify.CodeNonconforming: {
			"Something that every KNOBE must have is missing or malformed.",
			askForACorrection,
		},
		verify.CodeTextAfterSeal: {
			"Some text follows the seal, and nothing protects it.",
			"Do not take the text after the seal for the author's.",
		},
		verify.CodeFrontmatterContradictsSeal: {
			"The licence, privacy level or status at the top of the file is not the sealed one.",
			goByTheSeal,
		},
		verify.CodeFrontmatterMalformed: {
			"The lines at the top of the file repeat a key, or cannot be read as YAML.",
			goByTheSeal,
		},
		verify.CodeFrontmatterDiffers: {
			"A field at the top of the file, such as its title, is not the sealed one.",
			goByTheSeal,
		},
		verify.CodeBodyNotSealed: {
			"Only the terms are sealed, so anyone could have changed the text.",
			"Ask its author to seal the text too.",
		},
		verify.CodeConformanceWarning: {
			"The file uses a value that the KNOBE protocol does not list.",
			"Ask its author what the value means.",
		},
		verify.CodeNotPermitted: {
			"The sealed terms do not allow what you want to do.",
			"Leave the file out, or ask its author for other terms.",
		},
		verify.CodeConditionsApply: {
			"The sealed terms allow it only on conditions that a person must judge.",
			"Read the conditions, and confirm that your use meets them.",
		},
		verify.CodeObligation: {
			"The sealed terms allow it, with an obligation.",
			"Keep to the obligation when you use the file.",
		},
		verify.CodeSignatureNotChecked: {
			"A signature lies beside the file, but there was no signer's key to check it with.",
			"Get the signer's public key from its owner by another channel, and check again with it.",
		},
		verify.CodeUnsigned: {
			"The file has no signature.",
			"Ask its author for the signature, a small file whose name ends in .sig.",
		},
		verify.CodeUnknownSigner: {
			"The signature is by a key that you have not listed for this purpose.",
			"Confirm the key with its owner by another channel before you trust it.",
		},
		verify.CodeSignerLapsed: {
			"The signature is by a key that is outside the dates you gave for it.",
			"Ask for a signature by a key that is valid now.",
		},
		verify.CodeSignerRevoked: {
			"The signature is by a key that you have listed as revoked.",
			"Do not rely on this signature. Ask for one by another key.",
		},
		verify.CodeSignatureMismatch: {
			"The signature is damaged, or was not made for these bytes.",
			"Do not rely on the file. Ask its author for the file and its signature again.",
		},
		verify.CodeVouchedFor: {
			"The registry vouches for this content, within a scope and dates.",
			"Check that the scope covers your use.",
		},
		verify.CodeNotVouchedFor: {
			"The registry does not know this content, or does not vouch for it now.",
			"Ask its publisher for the version that the registry vouches for.",
		},
		verify.CodeWithdrawn: {
			"The publisher has withdrawn this from the registry.",
			"Stop relying on it, and ask for the current version.",
		},
		verify.CodeRegistryUnavailable: {
			"The registry gave no answer under a key that you trust. That says nothing about the file.",
			"Try again once the registry answers.",
		},
		verify.CodeLogConflict: {
			"The registry no longer holds all that it once showed, so it may have lost a revocation.",
			"Do not rely on its answers. Tell its operator, who must restore the entries or openly start a new log.",
		},
		verify.CodeAnswerUnchecked: {
			"A saved answer proves nothing without the key of the registry that gave it.",
			"Get the registry's public key from its operator, never from this file, and check again with it.",
		},
		verify.CodeAnswerInvalid: {
			"The saved answer was changed or damaged, so its signatures do not hold.",
			"Do not rely on it. Ask the registry again.",
		},
		verify.CodeAnswerUntrusted: {
			"The saved answer was not signed by a key that you trust.",
			"Get the key that the registry had at the time from its operator, never from this file.",
		},
		verify.CodeAnswerNotWitnessed: {
			"The saved answer lacks the cosignatures that your witness policy requires.",
			"Ask the registry again under that policy, and save the new answer.",
		},
		verify.CodeAnswerNotPositive: {
			"The saved answer is genuine, but it is not a yes, or it has lapsed.",
			"Do not rely on it as a yes. Ask the registry for its present answer.",
		},
		verify.CodeAnswerChanged: {
			"The registry really gave the saved answer, but says something else now.",
			"Do not rely on the saved answer. Go by what the registry says now.",
		},
		verify.CodeAnswerMayHaveChanged: {
			"The registry really gave this answer, but may have changed it since.",
			"If it matters whether this still holds, ask the registry again.",
		},
		verify.CodeSyntaxError: {
			"The Record is not strict JSON.",
			askForTheOriginal,
		},
		verify.CodeUnsupportedBundle: {
			"The Record was made for a version of the nomue protocol that assay does not check.",
			"Ask its author to make it again for the supported version.",
		},
		verify.CodeSchemaViolation: {
			"A part of the Record is missing, unknown or of the wrong form.",
			askForACorrection,
		},
		verify.CodeSemanticViolation: {
			"The Record's ids repeat or do not refer to each other, or a group is too small.",
			askForACorrection,
		},
		verify.CodeDigestMismatch: {
			"The Record was changed after its digest was made.",
			"Do not rely on it. Ask its author for the original.",
		},
		verify.CodeInadmissible: {
			"The study's declared design is not one that this test covers.",
			"Ask the author whether another test suits the study.",
		},
		verify.CodeNotComputable: {
			"The test cannot be computed, because the values do not vary or are too extreme.",
			"Ask the author to check the values and their unit.",
		},
		verify.CodeResultMismatch: {
			"A declared figure is not the one that the Record's own observations give.",
			"Ask the author to check the analysis, and to declare the recomputed figures in full.",
		},
		verify.CodeNotReportable: {
			"An id in the Record is too long for the protocol's report.",
			askForACorrection,
		},
		verify.CodeRoundedValues: {
			"The declared figures are rounded, and a Record needs all of their digits.",
			"Ask the author to make the Record again with unrounded figures.",
		},
		verify.CodeLikelyStudentT: {
			"The declared figures are those of Student's equal-variance test, not Welch's.",
			"Ask the author to run Welch's test.",
		},
		verify.CodeLikelyOneSided: {
			"The declared p is one-sided, and the Record declares a two-sided test.",
			"Ask the author to declare the two-sided p.",
		},
		verify.CodeGroupsSwapped: {
			"The declared figures subtract the groups in the opposite order.",
			"Ask the author to check the order of the groups.",
		},
		verify.CodeSignificanceChanges: {
			"The declared and the recomputed p lie on opposite sides of 0.05.",
			"Review any conclusion that rests on significance.",
		},
		verify.CodeExactResultDiffers: {
			"The protocol passes figures that exact arithmetic does not give.",
			askForExactFigures,
		},
		verify.CodeExactResultContradicts: {
			"The protocol passes a result that exact arithmetic overturns.",
			"Do not rely on the declared result. Go by the exact figures.",
		},
		verify.CodeExactResultAgrees: {
			"The declared figures are exactly right, and the protocol's own rounding fails them.",
			askForExactFigures,
		},
		verify.CodeReferenceDisagrees: {
			"One end of the interval is very near 0, where another verifier's rounding gives slightly other figures.",
			"If another verifier gives a different verdict, this is the likely reason.",
		},
		verify.CodeArithmeticHolds: {
			"Some outcomes are missing, so the protocol does not check the result. It does follow from the others.",
			"Ask the author how many outcomes are missing, and why.",
		},
		verify.CodeArithmeticFails: {
			"Some outcomes are missing, and the declared result does not follow from the others.",
			"Do not rely on the declared result. Ask the author to make the Record again.",
		},
		verify.CodePrintedMismatch: {
			"A printed figure is not the one that the Record's observations give.",
			"Ask the author to correct the figure, or to say how it was obtained.",
		},
		verify.CodePrintedNotFound: {
			"This Record's result was not found in the paper.",
			"Ask the author where it is printed, and check that sentence on its own.",
		},
		verify.CodeNotARecord: {
			"This file is not a Record, so a printed result cannot be compared with it.",
			"Ask the author for the study's Record.",
		},
		verify.CodePrintedDoubtful: {
			"The paper prints this result rightly, and also one that resembles it with other figures.",
			"Read that sentence, to see whether it reports the same test.",
		},
		verify.CodePrintedShared: {
			"Records with different observations fit one printed result, which can report only one of them.",
			"Ask the author which study it reports.",
		},
		verify.CodePaperIncomplete: {
			"The manuscript takes text from other files, which were not read.",
			"Ask the author for the whole paper as one file.",
		},
		verify.CodePrintedFound: {
			"The paper prints this Record's result, and the observations give its figures.",
			"Read the sentence, to see whether its words fit its figures.",
		},
		verify.CodePrintedOppositeSign: {
			"The printed t is right for the groups in the other order.",
			"Check that the words name the right group as the higher one.",
		},
		verify.CodePrintedInPart: {
			"Something in or beside the sentence was not compared, such as an effect size or whose each mean is.",
			"If it is part of this result, check it by eye.",
		},
	}
})
