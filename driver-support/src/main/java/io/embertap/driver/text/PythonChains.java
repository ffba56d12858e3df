package io.embertap.driver.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python prints an error after those that were being handled. This puts it first, as Java does, and drops those that did not cause it. */
final class PythonChains {
    private static final String DIRECT = "The above exception was the direct cause of the following exception:";
    private static final String DURING = "During handling of the above exception, another exception occurred:";
    private static final Pattern JOINT =
            Pattern.compile("\n\n(" + DIRECT + "|" + DURING + ")\n\n(?=" + Pattern.quote(Traces.TRACEBACK) + ")");
    private static final Pattern END = Pattern.compile("\n\tat |" + JOINT.pattern() + "|\\z");
    private static final Pattern FRAME = Pattern.compile("\n  File \"[^\n]*, in (\\S+)(\n    raise\\b)?");
    private static final int MAX_JOINTS = 16;

    private PythonChains() {}

    static boolean isJoint(String line) {
        return line.equals(DIRECT) || line.equals(DURING);
    }

    static String outermostFirst(String error) {
        String text = error;
        int chainStart = -1;
        int chainEnd = -1;
        for (int joints = 0; joints < MAX_JOINTS; joints++) {
            Matcher joint = JOINT.matcher(text);
            Matcher end = END.matcher(text);
            if (!joint.find() || !end.find(joint.end())) {
                break;
            }
            if (joint.start() != chainEnd) {
                chainStart = Math.max(0, text.lastIndexOf(Traces.TRACEBACK, joint.start()));
            }
            String earlier = text.substring(chainStart, joint.start());
            String later = text.substring(joint.end(), end.start());
            String chain = joint.group(1).equals(DIRECT) || rethrows(later, earlier) ? later + "\n" + earlier : later;
            text = text.substring(0, chainStart) + chain + text.substring(end.start());
            chainEnd = chainStart + chain.length();
        }
        return text;
    }

    /** Whether the function that caught the earlier error raised the later one itself. A fallback that fails is an error of its own. */
    private static boolean rethrows(String later, String earlier) {
        String raiser = null;
        for (Matcher frame = FRAME.matcher(later); frame.find(); ) {
            raiser = frame.group(2) == null ? null : frame.group(1);
        }
        Matcher catcher = FRAME.matcher(earlier);
        return catcher.find() && catcher.group(1).equals(raiser);
    }
}
