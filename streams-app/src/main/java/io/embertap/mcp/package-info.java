/** Short answers for assistants, over the Model Context Protocol. */
@NullMarked
package io.embertap.mcp;

import org.jspecify.annotations.NullMarked;
