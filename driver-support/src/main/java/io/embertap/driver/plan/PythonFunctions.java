package io.embertap.driver.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the names of Python functions off an operator's text, which prints each as {@code name(arguments)#id}. */
final class PythonFunctions {
    private static final Pattern OPERATOR = Pattern.compile("\\w*(?:EvalPython|InPandas|InArrow|Python)\\w*");
    private static final Pattern CALL = Pattern.compile("(<lambda>|[\\p{L}_][\\p{L}\\p{N}_]{0,79})\\(");
    private static final int MAX_FUNCTIONS = 5;

    private PythonFunctions() {}

    /** Only a call outside all brackets counts, since an argument may be a literal of any form. */
    static @Nullable List<String> in(PlanNode node) {
        if (!OPERATOR.matcher(node.name).matches() || node.name.contains("Scan")) {
            return null;
        }
        String text = node.text;
        List<String> names = new ArrayList<>();
        Matcher call = CALL.matcher(text);
        for (int from = 0; names.size() < MAX_FUNCTIONS && call.find(from); ) {
            from = afterArguments(text, call.end());
            if (text.startsWith("#", from) && " [".indexOf(text.charAt(Math.max(0, call.start() - 1))) >= 0) {
                names.add(call.group(1));
            }
        }
        return names;
    }

    private static int afterArguments(String text, int start) {
        int at = start;
        for (int depth = 1; depth > 0 && at < text.length(); at++) {
            depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
        }
        return at;
    }
}
