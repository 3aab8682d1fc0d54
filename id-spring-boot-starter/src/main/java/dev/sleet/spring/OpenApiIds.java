package dev.sleet.spring;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells springdoc that an {@link IdAsString} property is a string, so that generated clients do not read a number. */
final class OpenApiIds implements ModelConverter {

    @Override
    public @Nullable Schema<?> resolve(
            AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Annotation[] annotations = type.getCtxAnnotations();
        if (annotations != null && Arrays.stream(annotations).anyMatch(IdAsString.class::isInstance)) {
            type.setType(asWritten(TypeFactory.defaultInstance().constructType(type.getType())));
        }
        return chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
    }

    private static JavaType asWritten(JavaType declared) {
        TypeFactory types = TypeFactory.defaultInstance();
        if (declared.isCollectionLikeType()) {
            return types.constructParametricType(
                    declared.isTypeOrSubTypeOf(Set.class) ? Set.class : List.class,
                    asWritten(declared.getContentType()));
        }
        if (declared.isArrayType()) {
            return types.constructArrayType(asWritten(declared.getContentType()));
        }
        return declared.hasRawClass(long.class) || declared.hasRawClass(Long.class)
                ? types.constructType(String.class)
                : declared;
    }
}
