package dev.sleet.spring.internal.json;

import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.util.TokenBuffer;

/** The serializer for Jackson 3. */
public final class Jackson3Ids extends ValueSerializer<Object> {

    @Override
    public ValueSerializer<?> createContextual(SerializationContext context, BeanProperty property) {
        JavaType type = property.getType();
        JavaType element = type.isCollectionLikeType() ? type.getContentType() : type;
        boolean isPlain = (element.hasRawClass(long.class) || element.hasRawClass(Long.class))
                && context.getAnnotationIntrospector()
                                .findSerializationConverter(context.getConfig(), property.getMember())
                        == null;
        return isPlain ? context.findPrimaryPropertySerializer(type, property) : this;
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializationContext context) {
        TokenBuffer buffer = context.bufferForValueConversion();
        context.writeValue(buffer, value);
        try (JsonParser tokens = buffer.asParser()) {
            while (tokens.nextToken() != null) {
                if (tokens.currentToken().isNumeric()) {
                    out.writeString(tokens.getString());
                } else {
                    out.copyCurrentEvent(tokens);
                }
            }
        }
    }
}
